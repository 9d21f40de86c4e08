import type { Field } from '../base/files/field.ts';
import { mapPooled } from '../base/pool.ts';
import type { Trial } from '../record/run.ts';
import type { TrialContext } from '../trial/context.ts';
import { errorResult, placeOf, type TrialResult } from '../trial/trial-result.ts';
import type { StageResult } from './stage.ts';

/** These trials wait only on skills' code. */
const CONCURRENCY = 4;

/** Runs a trial with no model for each item. Its `field` is where the reports point if it does not pass. */
export async function runOfflineTrials<Item extends { id: string; field: Field }>(
  stage: string,
  items: Item[],
  context: TrialContext,
  runTrial: (item: Item, context: TrialContext) => Promise<TrialResult>,
): Promise<StageResult> {
  const trials = await mapPooled(items, CONCURRENCY, async (item): Promise<Trial> => {
    const result = await runTrial(item, context).catch(errorResult);
    const place =
      result.status === 'pass' ? undefined : (result.place ?? placeOf(item.field, context.config));
    return { case: item.id, stage, ...result, place };
  });
  return { trials };
}
