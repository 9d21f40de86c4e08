import type { FunctionCode, HttpCode } from '../skill/implementation.ts';
import type { HttpMock } from '../suite/read-mocks.ts';

/** Starts each line that a worker writes to standard output, to tell it from a skill's stray prints. */
export const MARKER = '@@skillgauge ';

/** One JSON line on the worker's standard input. */
export interface WorkerJob {
  code: FunctionCode | HttpCode;
  input: unknown;
  /** Python only: pass `input` as keyword arguments rather than as one value. */
  spread: boolean;
  /** The working directory for the call. */
  folder: string;
  /** Where Python's absolute imports start. */
  importRoot: string;
  mock?: HttpMock;
}

/** A job is answered by `unloadable`, or by `started` and then `returned` or `threw`. `ms` is the time in the code. */
export type WorkerReport =
  | { event: 'started' }
  | { event: 'returned'; value?: unknown; ms: number }
  | { event: 'threw' | 'unloadable'; message: string; ms: number };
