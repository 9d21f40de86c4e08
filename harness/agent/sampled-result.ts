import { LARGE_RESULT_CHARS } from '../model/recording/large-results.ts';
import { failureIn } from '../skill/failed-result.ts';
import type { Execution } from '../skill/outcome.ts';
import { previewOf, shrink } from './preview.ts';

/** More than a preview shows, so that checks can still tell that it was cut. */
const KEPT_ITEMS = 8;

/** What a trial keeps of a large result that the model sees only a preview of. Undefined for any other result. */
export function sampledResult(execution: Execution, maxChars: number): Execution | undefined {
  if (execution.error || JSON.stringify(execution).length <= LARGE_RESULT_CHARS) return undefined;
  // A sample might leave out the very key that tells of a failure.
  if (failureIn(execution.result)) return undefined;
  const formatted = previewOf(execution.formatted ?? execution.result, maxChars);
  if (!formatted) return undefined;
  const sample = { result: shrink(execution.result, KEPT_ITEMS, maxChars), formatted, previewed: true };
  return { ...execution, ...sample };
}
