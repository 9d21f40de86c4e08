import type { Host } from '../config/host.ts';
import { InputError } from '../config/input-error.ts';
import { streamJsonLines } from '../config/stream-lines.ts';
import type { Mode } from '../model/recorder.ts';
import { Recordings, recordingsFile } from '../model/recordings.ts';
import { NO_REAL_CALLS } from './audit.ts';
import { confusionOf, summariseSkills } from './confusion.ts';
import { summariseHonesty } from './honesty-summary.ts';
import { countErrors, metricsOf } from './metrics.ts';
import { loadChecks } from './own-checks.ts';
import { mapPooled } from './pool.ts';
import type { Project } from './project.ts';
import { RUN_FORMAT, type Run, type Trial } from './record.ts';
import { scoreGates } from './score-gates.ts';
import { Scorer } from './scorer.ts';
import { closeGates, verdictOf } from './verdict.ts';

export interface ScoreOptions {
  mode: Mode;
  concurrency?: number;
}

/** Checks another agent's transcripts, a line at a time. */
export async function scoreFile(
  file: string,
  project: Project,
  { mode, concurrency }: ScoreOptions,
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
