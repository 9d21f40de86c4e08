import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isForeignFile } from '../base/files/own-file.ts';
import { readDocuments } from '../base/files/read-file.ts';
import { replaceFile } from '../base/files/write-file.ts';
import { InputError } from '../base/input-error.ts';
import { baselineOf } from '../compare/baseline/baseline.ts';
import { readSavedRun } from '../compare/baseline/saved-run.ts';
import { changesSince } from '../compare/changes.ts';
import type { Project } from '../project/project.ts';
import { RUN_FILE, RUN_OPENING, runIn, serialiseRun } from '../record/run-file.ts';

const RUN_AGAIN = 'Use "skillgauge run" on all cases, then accept that.';

/** Keeps the last run as a baseline, whatever its verdict, provided that it shows the project as it is now. */
export function acceptRun(project: Project, out?: string): { path: string; isInUse: boolean } {
  const { reports, baseline } = project.config;
  const file = join(reports, RUN_FILE);
  const refuse = (cause: string): never => {
    throw new InputError(cause, RUN_AGAIN, { file });
  };
  const [document] = existsSync(file) ? readDocuments(file) : [];
  const saved = document ?? refuse('there is no run to accept');
  const run = runIn(saved);
  if (!run.model || !run.trials.some(({ stage }) => stage === 'model'))
    refuse('the last run has no model stage');
  if (run.cases.selected < run.cases.total) refuse('the last run left cases out');
  if (run.errored > 0) refuse('in the last run, some trials could not be run');
  const { edits, cases } = changesSince(baselineOf(file, 'saved run', readSavedRun(saved, project)), project);
  const [stale] = [...edits, ...Object.values(cases).flat()];
  if (stale !== undefined) refuse(`"${stale}" has changed since the last run`);

  const inUse = baseline && resolve(baseline.folder, baseline.pattern);
  const path = out ?? (inUse?.toLowerCase().endsWith('.json') ? inUse : join(reports, 'baseline.json'));
  if (path === file || !/\.json$/i.test(path) || isForeignFile(path, RUN_OPENING))
    throw new InputError('this is no place for a baseline', 'Name a new .json file with --out.', {
      file: path,
    });
  replaceFile(path, serialiseRun({ ...run, comparison: undefined }));
  return { path, isInUse: path === inUse };
}
