import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { glob } from '../config/find-files.ts';
import { readDocuments } from '../config/read-file.ts';
import type { Case } from '../suite/case.ts';
import { Audit } from './audit.ts';
import type { StageContext } from './context.ts';
import { type FaultsStage, runFaultsStage } from './faults-stage.ts';
import type { Trial } from './record.ts';
import { modelJobs, Sampler, type Sampling } from './sampler.ts';
import { RUN_FILE, refuseOtherFormat } from './save.ts';

/** The recordings that neither these trials, nor further repeats of them, nor a saved run would replay. */
export async function findStaleKeys(
  trials: Trial[],
  cases: Case[],
  faults: FaultsStage | undefined,
  sampling: Sampling,
  context: StageContext,
): Promise<Set<string>> {
  const entries = sampling.recordings.all();
  const samples = [...new Set(entries.map(({ sample }) => sample))].sort((a, b) => a - b);
  // These replays are no part of the run, so they get an audit log that is thrown away.
  const audit = new Audit(context.config.reports);
  const replayer = new Sampler({ ...sampling, mode: 'replay', onProgress: undefined }, { ...context, audit });
  let repeats: Trial[];
  try {
    repeats = await replayer.hold('model', modelJobs(cases, samples));
    if (faults) repeats = repeats.concat(await runFaultsStage(cases, repeats, faults, replayer));
  } finally {
    audit.discard();
  }
  const needed = new Set(
    [...trials, ...repeats, ...savedTrials(context.config.reports)].flatMap(
      (trial) => trial.recordings ?? [],
    ),
  );
  return new Set(entries.map(({ key }) => key).filter((key) => !needed.has(key)));
}

/** From runs that the user kept under another name, such as baseline.json. */
function savedTrials(reports: string): Trial[] {
  const files = existsSync(reports)
    ? glob(['**/*.json'], reports).filter((file) => file !== join(reports, RUN_FILE))
    : [];
  return files
    .flatMap(readDocuments)
    .filter((document) => document.has('format') && Array.isArray(document.at('trials').value))
    .flatMap((document) => refuseOtherFormat(document).at('trials').value as Trial[]);
}
