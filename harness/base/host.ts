import type { Environment, Redact } from './secrets.ts';

/** What a run takes from the process around it. */
export interface Host {
  env: Environment;
  redact: Redact;
  /** Aborted on Ctrl-C. Its reason becomes the error of every unfinished trial. */
  interrupt: AbortSignal;
}
