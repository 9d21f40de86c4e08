import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from './record.ts';

export const RUN_FILE = 'run.json';

/** JSON with a line for each member and list entry, so that a committed run has a readable diff. */
export function serialiseRun(run: Run): string {
  const members = Object.entries(run)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => {
      const lines = Array.isArray(value) ? value.map((item) => `\n    ${JSON.stringify(item)}`) : [];
      return `  "${key}": ${lines.length > 0 ? `[${lines.join(',')}\n  ]` : JSON.stringify(value)}`;
    });
  return `{\n${members.join(',\n')}\n}\n`;
}

/** Replaces the last run in one step, so that no reader sees half a record. Returns the path. */
export function saveRun(serialised: string, reports: string): string {
  const path = join(reports, RUN_FILE);
  mkdirSync(reports, { recursive: true });
  writeFileSync(`${path}.${process.pid}`, serialised);
  renameSync(`${path}.${process.pid}`, path);
  return path;
}
