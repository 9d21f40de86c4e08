import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isForeignFile, refuseForeignFile } from '../base/files/own-file.ts';
import type { Config } from '../config/config.ts';
import { reportsFolderDespiteErrors } from '../config/reports-setting.ts';
import { markOutdated, RUN_FILE, RUN_OPENING, type RunKind, runFolder } from '../record/run-file.ts';
import { AUDIT_FILE } from '../trial/audit.ts';
import { REPORTS } from './reporters.ts';

const AUDIT_OPENING = /^\{"format":\d+,"time":"[^"]*","conversation":/;

/**
 * Loads the config of a run that will write reports, and clears the last such run's away, so that one that reaches no
 * verdict leaves no earlier pass for CI to pick up.
 */
export function startReports<Loaded extends { config: Config }>(
  load: () => Loaded,
  cwd: string,
  options: RunKind & { config?: string },
): Loaded {
  let loaded: Loaded;
  try {
    loaded = load();
  } catch (error) {
    clearAfterBadInput(cwd, options);
    throw error;
  }
  const folder = runFolder(loaded.config.reports, options);
  clearReports(folder);
  refuseForeignFile(join(folder, RUN_FILE), RUN_OPENING, 'reports');
  return loaded;
}

/** For a run that ends before its config is loaded. */
export function clearAfterBadInput(cwd: string, options: RunKind & { config?: string }): void {
  try {
    clearReports(runFolder(reportsFolderDespiteErrors(cwd, options.config), options));
  } catch {
    // The bad input is the error to report, and may be the very cause of this one.
  }
}

/** Called before a run, so that it spends nothing on a log that it could not save. */
export function refuseForeignAuditLog({ reports }: Config, kind: RunKind): void {
  refuseForeignFile(join(runFolder(reports, kind), AUDIT_FILE), AUDIT_OPENING, 'reports');
}

function clearReports(folder: string): void {
  for (const { file, opening } of Object.values(REPORTS))
    if (!isForeignFile(join(folder, file), opening)) rmSync(join(folder, file), { force: true });
  markOutdated(folder);
}
