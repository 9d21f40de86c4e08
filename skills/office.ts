import { readFileSync, writeFileSync } from 'node:fs';
import { resolve, sep } from 'node:path';

// The example's office is a few made-up JSON files in the working directory, which is a trial's scratch folder.

export interface Failure {
  error: { code: string; message: string };
}

export function failure(code: string, message: string): Failure {
  return { error: { code, message } };
}

export function readRecords<Item>(name: string): Item[] {
  return JSON.parse(readFileSync(`office/${name}.json`, 'utf8')) as Item[];
}

export function addRecord(name: string, record: unknown): void {
  writeFileSync(`office/${name}.json`, JSON.stringify([...readRecords(name), record]));
}

/** A model chooses these paths, so they must not lead out of the working directory. */
export function refuseOutside(path: string): Failure | undefined {
  if (Buffer.byteLength(path) > 200) return failure('TOO_LONG', 'The path is too long.');
  return resolve(path).startsWith(process.cwd() + sep)
    ? undefined
    : failure('FORBIDDEN', `${path} is outside the workspace.`);
}
