import { join } from 'node:path';
import type { Field } from '../base/files/field.ts';
import { replaceFile } from '../base/files/write-file.ts';
import { RUN_FORMAT, type Run } from './run.ts';

export const RUN_FILE = 'run.json';

/** JSON with a line for each member and list entry, so that a committed run has a readable diff. */
export function* serialiseRun(run: Run): Generator<string> {
  const members = Object.entries(run).filter(([, value]) => value !== undefined);
  for (const [at, [key, value]] of members.entries()) {
    yield `${at === 0 ? '{' : ','}\n  "${key}": `;
    if (!Array.isArray(value) || value.length === 0) yield JSON.stringify(value);
    else {
      for (const [index, item] of value.entries())
        yield `${index === 0 ? '[' : ','}\n    ${JSON.stringify(item)}`;
      yield '\n  ]';
    }
  }
  yield '\n}\n';
}

/** Replaces the last run, and returns its path. */
export function saveRun(run: Run, reports: string): string {
  const path = join(reports, RUN_FILE);
  replaceFile(path, serialiseRun(run));
  return path;
}

/** `document` is a saved run. */
export function refuseOtherFormat(document: Field): Field {
  const format = document.at('format').value;
  return format === RUN_FORMAT
    ? document
    : document.fail(`this saved run has format ${format}, which is unknown`, 'Upgrade skillgauge.');
}
