import type { Field } from '../base/files/field.ts';
import { mapPooled } from '../base/pool.ts';
import type { Trial } from '../record/run.ts';
import type { TrialContext } from '../trial/context.ts';
import type { TrialResult } from '../trial/trial-result.ts';
import { errorResult, placeOf } from '../trial/trial-result.ts';
import type { StageResult } from './stage.ts';

/** These trials wait only on skills' code. */
const CONCURRENCY = 4;

/** Runs a trial with no model for each item. `field` is where the reports point if it does not pass. */
export async function runOfflineTrials<Item>(
  stage: string,
  items: Item[],
  { config }: TrialContext,
  start: (item: Item) => { id: string; field: Field; result: Promise<TrialResult> },
): Promise<StageResult> {
  const trials = await mapPooled(items, CONCURRENCY, async (item): Promise<Trial> => {
    const { id, field, result: pending } = start(item);
    const result = await pending.catch(errorResult);
    const place = result.status === 'pass' ? undefined : (result.place ?? placeOf(field, config));
    return { case: id, stage, ...result, place };
  });
  return { trials };
}
