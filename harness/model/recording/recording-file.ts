import { readFileSync } from 'node:fs';
import { InputError } from '../../base/input-error.ts';
import { isObject, own, parseJson } from '../../base/json.ts';
import type { Execution } from '../../skill/outcome.ts';
import type { Reply } from '../model.ts';

const RECORDING_FORMAT = 1;
export const HEADER = JSON.stringify({ format: RECORDING_FORMAT });
export const JOURNAL_ENDING = '.pending';

/** One line of a recordings file. `case` and `step` only serve to sort and to read it. */
export interface Recording {
  case: string;
  sample: number;
  step: number;
  key: string;
  /** How often the key has been recorded afresh. Where a merge leaves two lines for it, the higher is the newer. */
  revision?: number;
  reply?: Reply;
  /** The server's fault that makes the reply worthless. */
  spoilt?: { message: string; nextStep: string };
  outcome?: Execution;
}

const CONFLICT_MARKER = /^(<{7}|={7}|>{7}|\|{7})/;

/** Returns nothing when the file is gone, as when another run has just merged this journal. */
export function readEntries(file: string): Recording[] {
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if (own(error, 'code') === 'ENOENT') return [];
    throw error;
  }
  const lines = text.split('\n');
  return lines.flatMap((line, index) => {
    if (line.trim() === '' || CONFLICT_MARKER.test(line)) return [];
    const value = parseJson(line);
    if (isEntry(value)) return [value];
    const place = { file, line: index + 1 };
    const format = own(value, 'format');
    if (format === RECORDING_FORMAT) return [];
    if (format !== undefined)
      throw new InputError(
        `these recordings have format ${format}, which is unknown`,
        'Upgrade skillgauge.',
        place,
      );
    // A crash or a full disk cut it short.
    if (index === lines.length - 1 || file.endsWith(JOURNAL_ENDING)) return [];
    const nextStep = 'Restore the file, or delete the line to record it again.';
    throw new InputError('this recording is damaged', nextStep, place);
  });
}

/** When both have the same revision, the later one wins. */
export function supersedes(later: Recording, earlier?: Recording): boolean {
  return (later.revision ?? 0) >= (earlier?.revision ?? 0);
}

/** It accepts any format version, so that a newer one is refused rather than skipped. */
export function holdsRecordings(file: string): boolean {
  return /^\ufeff?\{"format":\d+\}$/m.test(readFileSync(file, 'utf8'));
}

function isEntry(value: unknown): value is Recording {
  if (!isObject(value) || typeof value.key !== 'string' || typeof value.case !== 'string') return false;
  const { reply, outcome } = value;
  if (!isObject(reply)) return isObject(outcome);
  const isCall = (call: unknown): boolean =>
    ['id', 'name', 'arguments'].every((key) => typeof own(call, key) === 'string');
  return typeof reply.text === 'string' && Array.isArray(reply.calls) && reply.calls.every(isCall);
}
