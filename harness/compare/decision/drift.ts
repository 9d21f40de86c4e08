import { signFlipChance } from '../../stats/paired.ts';
import { type Flip, type Pairing, shareGood } from './flip.ts';
import { groupedBySkill } from './hypotheses.ts';

const ALPHA = 0.01;
/** In a large group, a case or two will always have passed by luck. */
const LEAST_SHARE = 0.2;
const FEWEST_CASES = 2;
const FEWEST_ROUNDS = 4;
const ROUNDS_IN_ALL = 24;

/**
 * The cases that something other than the edits has broken since the baseline's first trials, such as another model
 * behind the same name. None unless there are more than luck explains, in one group or overall, or unless they used
 * code that may have changed since.
 */
export function driftedFlips(
  flips: Flip[],
  pairings: Pairing[],
  usedOtherCode?: (flip: Flip) => boolean,
): Flip[] {
  const stale = flips.filter(isStale);
  const lost = stale.filter(({ direction }) => direction === 'worse');
  if (lost.length === 0) return [];
  const isOverall = signFlipChance(stale.map(({ direction }) => (direction === 'worse' ? 1 : -1))) <= ALPHA;
  if (isOverall) return lost;
  const cases = groupedBySkill(pairings.filter(({ subject }) => subject.stage === 'model'));
  const local = [...groupedBySkill(lost)].flatMap(([group, own]) => {
    const size = cases.get(group)?.length ?? 0;
    const least = Math.max(FEWEST_CASES, LEAST_SHARE * size);
    return own.length >= Math.min(least, size || least) ? own : [];
  });
  return [...new Set([...local, ...lost.filter((flip) => usedOtherCode?.(flip))])];
}

/** A case that passed once by luck looks like drift too, so a few cases need more samples each than many do. */
export function unprovedDrift(drifted: Flip[]): Flip[] {
  return drifted.filter(
    ({ fresh }) => fresh.after.length < Math.max(FEWEST_ROUNDS, ROUNDS_IN_ALL / drifted.length),
  );
}

/** Every fresh sample, of either side, came out as the current side's first trial did. */
function isStale({ measure, direction, fresh }: Flip): boolean {
  return (
    measure === 'pass' &&
    // A padding may fail a case on both sides.
    (fresh.isPlain || direction === 'better') &&
    shareGood(measure, [...fresh.before, ...fresh.after]) === (direction === 'worse' ? 0 : 1)
  );
}
