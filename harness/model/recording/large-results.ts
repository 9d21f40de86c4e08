import { deflateSync, inflateSync } from 'node:zlib';
import type { Execution } from '../../skill/outcome.ts';
import type { Recording } from './recording-file.ts';

/** Nobody reads a longer result in a diff. */
export const LARGE_RESULT_CHARS = 2 ** 15;

/** Compresses a large result, which then takes less room on disk and in memory. */
export function packed(entry: Recording): Recording {
  const { outcome, ...rest } = entry;
  const text = outcome && JSON.stringify(outcome);
  if (!text || text.length <= LARGE_RESULT_CHARS) return entry;
  return { ...rest, packed: deflateSync(text, { level: 1 }).toString('base64') };
}

/** Undefined when a compressed result is damaged, so that the call runs again. */
export function outcomeIn({ outcome, packed }: Recording): Execution | undefined {
  if (packed === undefined) return outcome;
  try {
    return JSON.parse(inflateSync(Buffer.from(packed, 'base64')).toString()) as Execution;
  } catch {
    return undefined;
  }
}
