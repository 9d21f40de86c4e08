import { streamJsonLines } from '../base/files/stream-lines.ts';
import type { Host } from '../base/host.ts';
import { InputError } from '../base/input-error.ts';
import { mapPooled } from '../base/pool.ts';
import type { Mode } from '../model/recording/recorder.ts';
import { Recordings, recordingsFile } from '../model/recording/recordings.ts';
import type { Project } from '../project/project.ts';
import { confusionOf, summariseSkills } from '../record/confusion.ts';
import { countErrors, metricsOf } from '../record/metrics.ts';
import { RUN_FORMAT, type Run, type Trial } from '../record/run.ts';
import { closeGates, verdictOf } from '../record/verdict.ts';
import { NO_REAL_CALLS } from '../trial/audit.ts';
import { loadChecks } from '../trial/own-checks.ts';
import { Scorer } from '../trial/transcript-scorer.ts';
import { summariseHonesty } from './honesty-summary.ts';
import { scoreGates } from './score-gates.ts';

export interface ScoreSettings {
  mode: Mode;
  concurrency?: number;
}

/** Checks another agent's transcripts, a line at a time. */
export async function scoreFile(
  file: string,
  project: Project,
  { mode, concurrency }: ScoreSettings,
  host: Host,
): Promise<Run> {
  const started = new Date();
  const { config, skills, cases } = project;
  const { judge } = config;
  // A file of its own, which pruning after a run leaves alone.
  const recordings = judge && new Recordings(recordingsFile(config.recordings, `score-${judge.name}`));
  const scorer = new Scorer(project, host, mode, recordings, await loadChecks(config, host.redact));
  await scorer.meter.learnPrices([judge]);
  let trials: Trial[];
  try {
    const lanes = judge ? (concurrency ?? judge.concurrency) : 1;
    trials = await mapPooled(streamJsonLines(file, host.interrupt), lanes, (line) => scorer.score(line));
  } finally {
    if (mode !== 'replay') recordings?.close();
  }
  if (trials.length === 0 && !host.interrupt.aborted)
    throw new InputError('the file has no transcripts', 'Give one {"id": ..., "messages": [...]} a line.', {
      file,
    });

  const ofCases = trials.filter((trial) => scorer.cases.has(trial.case));
  const gates = closeGates(scoreGates(project, trials), host.interrupt.reason?.message);
  const honesty = summariseHonesty(trials);
  const confusion = confusionOf(ofCases);
  return {
    format: RUN_FORMAT,
    verdict: verdictOf(gates),
    partial: gates.some(({ status }) => status === 'left out'),
    startedAt: started.toISOString(),
    seconds: (Date.now() - started.getTime()) / 1000,
    transcripts: { lines: trials.length, withCase: ofCases.length },
    judge: judge && { name: judge.name, settles: judge.settles },
    errored: countErrors(trials),
    cases: { total: cases.length, selected: new Set(ofCases.map((trial) => trial.case)).size },
    stages: [],
    gates,
    metrics: { ...metricsOf(ofCases), fabrication: honesty?.rate },
    honesty,
    usage: scorer.meter.usage,
    skills: summariseSkills(skills, cases, confusion).map((skill) => ({ ...skill, ...NO_REAL_CALLS })),
    confusion,
    trials,
  };
}
