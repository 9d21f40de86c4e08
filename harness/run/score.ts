import { streamJsonLines } from '../base/files/stream-lines.ts';
import type { Host } from '../base/host.ts';
import { InputError } from '../base/input-error.ts';
import { mapPooled } from '../base/pool.ts';
import type { Mode } from '../model/recording/recorder.ts';
import { Recordings, recordingsFile } from '../model/recording/recordings.ts';
import type { Project } from '../project/project.ts';
import type { Run, Trial } from '../record/run.ts';
import { loadChecks } from '../trial/own-checks.ts';
import { ONE_A_LINE, TranscriptScorer } from '../trial/transcript-scorer.ts';
import { buildRun, type Collected } from './build-run.ts';

export interface ScoreSettings {
  mode: Mode;
  concurrency?: number;
}

/** Takes the trials from another agent's transcripts, a line at a time, in place of the stages. */
export async function scoreFile(
  file: string,
  project: Project,
  { mode, concurrency }: ScoreSettings,
  host: Host,
): Promise<Run> {
  const started = new Date();
  const { config, cases } = project;
  const { judge } = config;
  // The judge's replies get a file of their own, which pruning after a run leaves alone.
  const recordings = judge && new Recordings(recordingsFile(config.recordings, `score-${judge.name}`));
  const scorer = new TranscriptScorer(project, host, mode, recordings, await loadChecks(config, host.redact));
  await scorer.meter.learnPrices([judge]);
  let trials: Trial[];
  try {
    const lanes = judge ? (concurrency ?? judge.concurrency) : 1;
    trials = await mapPooled(streamJsonLines(file, host.interrupt), lanes, (line) => scorer.score(line));
  } finally {
    if (mode !== 'replay') recordings?.close();
  }
  if (trials.length === 0 && !host.interrupt.aborted)
    throw new InputError('the file has no transcripts', ONE_A_LINE, { file });

  const scored = new Set(trials.map((trial) => trial.case));
  const withCase = trials.filter((trial) => scorer.cases.has(trial.case)).length;
  const collected: Collected = {
    trials,
    selected: cases.filter(({ id }) => scored.has(id)),
    stages: [],
    transcripts: { lines: trials.length, withCase },
    judge: judge && { name: judge.name, settles: judge.settles },
    usage: scorer.meter.usage,
  };
  return buildRun(project, collected, started, host);
}
