import type { JsonObject } from '../config/json.ts';
import type { CodeReference } from '../skill/implementation.ts';

/** Starts each line that a worker writes to standard output, to tell it from a skill's stray prints. */
export const MARKER = '@@skillgauge ';

/** One JSON line on the worker's standard input. */
export interface Job {
  code: CodeReference;
  arguments: JsonObject;
  /** The working directory for the call. */
  folder: string;
}

/** A job is answered by `unloadable`, or by `started` and then `returned` or `threw`. */
export type Report =
  | { event: 'started' }
  | { event: 'returned'; value?: unknown }
  | { event: 'threw' | 'unloadable'; message: string };
