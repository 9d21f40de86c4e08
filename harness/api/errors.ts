import { InputError } from '../base/input-error.ts';
import type { Environment } from '../base/secrets.ts';
import { TrialError } from '../base/trial-error.ts';
import { explain } from '../report/explain.ts';

/** Callers mostly see only the message, so the place and the next step go into it. */
export function rethrow(error: unknown, cwd = process.cwd(), env: Environment = process.env): never {
  if (error instanceof InputError || error instanceof TrialError) {
    const message = explain(error, cwd, env);
    error.stack = error.stack?.replace(error.message, () => message);
    error.message = message;
  }
  throw error;
}

export function explained<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    return rethrow(error);
  }
}
