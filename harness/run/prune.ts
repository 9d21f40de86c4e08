import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { glob } from '../base/files/find-files.ts';
import { readDocuments } from '../base/files/read-file.ts';
import { FIRST_SAMPLE } from '../compare/runner.ts';
import { countErrors } from '../record/metrics.ts';
import type { Run, Trial } from '../record/run.ts';
import { RUN_FILE, refuseOtherFormat } from '../record/run-file.ts';
import { faultJobs } from '../stage/faults.ts';
import { isRunning, type StageInput } from '../stage/stage.ts';
import { AuditLog } from '../trial/audit.ts';
import { modelJobs, TrialRunner, trialsIn } from '../trial/runner.ts';

/** Removes the recordings that neither these `trials`, further repeats nor a saved run would replay. */
export async function pruneRecordings(
  trials: Trial[],
  done: StageInput,
  runner: TrialRunner,
): Promise<Run['pruned']> {
  if (countErrors(trials) > 0) return { refused: 'some trials could not be run' };
  const { recordings } = runner.recorders;
  const repeats = await replayRepeats(done, runner);
  const saved = savedRuns(done.project.config.reports);
  if (done.context.host.interrupt.aborted) return { refused: 'the run was interrupted' };
  const needed = new Set([{ trials }, { trials: repeats }, ...saved].flatMap(keysOf));
  const stale = new Set(recordings.all().flatMap(({ key }) => (needed.has(key) ? [] : key)));
  return recordings.close(stale)
    ? { removed: stale.size }
    : { refused: 'another run is writing the recordings' };
}

/** Replays every sample that is recorded, since another run may use a higher `--repeat`. */
async function replayRepeats(done: StageInput, { model, context, recorders }: TrialRunner): Promise<Trial[]> {
  const samples = [...new Set(recorders.recordings.all().map(({ sample }) => sample))]
    .filter((sample) => sample < FIRST_SAMPLE.confirm)
    .sort((a, b) => a - b);
  // These replays are no part of the run, so they get an audit log that is thrown away.
  const audit = new AuditLog(context.config.reports);
  const replayer = new TrialRunner(model, { ...context, audit }, recorders.replaying());
  try {
    const trials = trialsIn(await replayer.run(modelJobs(done.cases, samples)));
    const jobs = isRunning(done, 'faults') ? faultJobs(done, trials) : [];
    return trials.concat(trialsIn(await replayer.run(jobs)));
  } finally {
    audit.discard();
  }
}

function keysOf({ trials, comparison }: Pick<Run, 'trials' | 'comparison'>): string[] {
  return [...trials.flatMap((trial) => trial.recordings ?? []), ...(comparison?.recordings ?? [])];
}

/** Runs that the user kept under another name, such as baseline.json. */
function savedRuns(reports: string): Run[] {
  const files = existsSync(reports)
    ? glob(['**/*.json'], reports).filter((file) => file !== join(reports, RUN_FILE))
    : [];
  return files
    .flatMap(readDocuments)
    .filter((document) => document.has('format') && Array.isArray(document.at('trials').value))
    .map((document) => refuseOtherFormat(document).value as Run);
}
