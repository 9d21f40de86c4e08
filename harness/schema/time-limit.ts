import { createContext, Script } from 'node:vm';
import { own } from '../base/json.ts';

const ATTEMPT_MS = 500;
export const TIME_LIMIT = 'a second';

let runner: { script: Script; context: { work?: () => unknown } } | undefined;

/**
 * Undefined when the work ran out of time. It runs in `vm`, as nothing else can stop a regular expression.
 * It gets two attempts, since the clock also runs while a busy or sleeping machine holds the process up.
 */
export function withinTimeLimit<Result>(work: () => Result, attempts = 2): Result | undefined {
  runner ??= { script: new Script('work()'), context: createContext() };
  runner.context.work = work;
  try {
    return runner.script.runInContext(runner.context, { timeout: ATTEMPT_MS, displayErrors: false });
  } catch (error) {
    if (own(error, 'code') !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return attempts > 1 ? withinTimeLimit(work, attempts - 1) : undefined;
  }
}
