import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { glob } from '../base/files/find-files.ts';
import { readDocuments } from '../base/files/read-file.ts';
import { FIRST_SAMPLE } from '../compare/runner.ts';
import type { Run, Trial } from '../record/run.ts';
import { RUN_FILE, refuseOtherFormat } from '../record/save.ts';
import { type FaultsStage, faultJobs } from '../stage/faults.ts';
import type { Case } from '../suite/case.ts';
import { AuditLog } from '../trial/audit.ts';
import { modelJobs, TrialRunner } from '../trial/runner.ts';

/** The recordings that are not `used`, and that neither further repeats nor a saved run would replay. */
export async function findStaleKeys(
  used: string[],
  cases: Case[],
  faults: FaultsStage | undefined,
  { sampling: { studio }, context }: TrialRunner,
): Promise<Set<string>> {
  const entries = studio.recordings.all();
  const samples = [...new Set(entries.map(({ sample }) => sample))]
    .filter((sample) => sample < FIRST_SAMPLE.confirm)
    .sort((a, b) => a - b);
  // These replays are no part of the run, so they get an audit log that is thrown away.
  const audit = new AuditLog(context.config.reports);
  const replayer = new TrialRunner({ studio: studio.replaying() }, { ...context, audit });
  let repeats: Trial[];
  try {
    repeats = await replayer.run(modelJobs(cases, samples));
    if (faults) repeats = repeats.concat(await replayer.run(faultJobs(cases, repeats, faults)));
  } finally {
    audit.discard();
  }
  const needed = new Set([
    ...used,
    ...[{ trials: repeats }, ...savedRuns(context.config.reports)].flatMap(keysOf),
  ]);
  return new Set(entries.map(({ key }) => key).filter((key) => !needed.has(key)));
}

export function keysOf({ trials, comparison }: Pick<Run, 'trials' | 'comparison'>): string[] {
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
