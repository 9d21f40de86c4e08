import { closeSync, lstatSync, openSync, readSync, statSync } from 'node:fs';
import { InputError } from '../input-error.ts';

const OPENING_BYTES = 8192;

/** Whether something is there that skillgauge did not write. `opening` matches the start of what it writes there. */
export function isForeignFile(path: string, opening: RegExp): boolean {
  if (!lstatSync(path, { throwIfNoEntry: false })) return false;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return true;
  const bytes = Buffer.alloc(OPENING_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    const text = new TextDecoder().decode(bytes.subarray(0, readSync(descriptor, bytes)));
    return text !== '' && !opening.test(text);
  } finally {
    closeSync(descriptor);
  }
}

/** `setting` is the config's key for the file's folder. */
export function refuseForeignFile(file: string, opening: RegExp, setting: 'reports' | 'recordings'): void {
  if (isForeignFile(file, opening))
    throw new InputError(
      'skillgauge did not write this file, and will not replace it',
      `Move it, or set "${setting}" in the config to another folder.`,
      { file },
    );
}
