import { cached } from '../base/cached.ts';
import { groupBy, uniqueBy } from '../base/lists.ts';
import type { Direction, Measure } from '../record/comparison.ts';
import { evidenceBeyond } from '../stats/evidence.ts';
import { signFlipChance } from '../stats/paired.ts';
import { evidenceFor, type Flip, freshCounts, isConfirmed, pairedCountsOf } from './flip.ts';

/** Something that the first trials suggest, and that fresh samples must prove. */
export interface Hypothesis {
  /** Absent for the suite as a whole. */
  group?: string;
  measure: Measure;
  direction: Direction;
  flips: Flip[];
  isProved(): boolean;
  /** The flips whose further samples could still prove it. Giving up early can never cause a false alarm. */
  wanted(): Flip[];
}

/** How many cases a group must lose, net of those that it gains. */
export type LossLimit = (measure: Measure, group: string) => number;

type Candidate = Omit<Hypothesis, 'isProved' | 'wanted'>;

/** Of a 5% chance of a false alarm, half is shared by the groups, and half is for the suite as a whole. */
export const ALPHA = 0.025;
/** The overall test is applied after so many rounds, each time with this share of its α. */
const MAIN_LOOK = { rounds: 8, share: 0.7 };
const LOOKS = [{ rounds: 2, share: 0.1 }, MAIN_LOOK, { rounds: 16, share: 0.2 }];
/** Sampling a case stops once its `leadOf` is below rounds × PACE − SLACK. */
const PACE = 0.35;
const SLACK = 1.5;
/** Fewer cases can never reach significance, even if all of them go one way. */
const FEWEST_OVERALL = 6;
const SCORE_STEPS = 4;

/** The first trials alone choose the hypotheses, so α is divided among these, and not among all skills. */
export function hypothesesOf(flips: Flip[], direction: Direction, limitOf: LossLimit): Hypothesis[] {
  const byMeasure = [...groupBy(flips, ({ measure }) => measure).values()];
  const local = distinct(byMeasure.flatMap((own) => groupCandidates(own, direction, limitOf)));
  const overall = distinct(
    byMeasure
      .filter((own) => own.length >= FEWEST_OVERALL)
      .map((own) => ({ measure: own[0].measure, direction, flips: own })),
  );
  return [
    ...local.map(({ limit, ...candidate }) => groupHypothesis(candidate, limit, ALPHA / local.length)),
    ...overall.map((candidate) => overallHypothesis(candidate, ALPHA / overall.length)),
  ];
}

/** An item is listed under each of its subject's groups. */
export function groupedBySkill<Item extends Pick<Flip, 'subject'>>(items: Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items)
    for (const group of item.subject.groups) cached(groups, group, () => []).push(item);
  return groups;
}

function groupCandidates(
  flips: [Flip, ...Flip[]],
  direction: Direction,
  limitOf: LossLimit,
): (Candidate & { limit: number })[] {
  const { measure } = flips[0];
  return [...groupedBySkill(flips)].flatMap(([group, own]) => {
    const along = own.filter((flip) => flip.direction === direction);
    const limit = limitOf(measure, group);
    return [
      ...(along.length >= limit ? [{ group, measure, direction, flips: own, limit }] : []),
      ...along
        .filter(({ subject }) => subject.critical)
        .map((flip) => ({ group, measure, direction, flips: [flip], limit: 1 })),
    ];
  });
}

/** A misrouted case also fails, which is one thing to prove and not two. */
function distinct<One extends Candidate>(candidates: One[]): One[] {
  const keyOf = ({ group, flips }: One): string =>
    JSON.stringify([group, flips.map(({ subject, direction }) => [subject.case, subject.fault, direction])]);
  return uniqueBy(candidates, keyOf);
}

function groupHypothesis(candidate: Candidate, limit: number, alpha: number): Hypothesis {
  const along = candidate.flips.filter(({ direction }) => direction === candidate.direction);
  const against = candidate.flips.filter(({ direction }) => direction !== candidate.direction);
  const allowedLosses = (): number => limit - 1 + against.filter(isConfirmed).length;
  const evidence = (): number => evidenceBeyond(allowedLosses(), along.map(evidenceFor));
  const isProved = (): boolean => evidence() >= 1 / alpha;
  return {
    ...candidate,
    isProved,
    wanted(): Flip[] {
      // A gain offsets a loss only once it is confirmed.
      if (isProved()) return against.filter((flip) => evidenceFor(flip) > 5 && !isConfirmed(flip));
      const open = along.filter((flip) => leadOf(flip) >= flip.fresh.after.length * PACE - SLACK);
      return open.length > allowedLosses() && open.some((flip) => leadOf(flip) > 0) ? open : [];
    },
  };
}

/** Each case has one score, so that many samples of a few broken cases cannot prove an overall change. */
function overallHypothesis(candidate: Candidate, alpha: number): Hypothesis {
  const { flips, direction } = candidate;
  const firstChance = signFlipChance(flips.map((flip) => (flip.direction === direction ? 1 : -1)));
  const rounds = (): number =>
    flips.reduce((least, { fresh }) => Math.min(least, fresh.after.length), Number.POSITIVE_INFINITY);
  const chances = new Map<number, number>();
  const chanceAt = (upTo: number): number =>
    cached(chances, upTo, () => signFlipChance(flips.map((flip) => scoreOf(flip, direction, upTo))));
  const isProved = (): boolean =>
    LOOKS.some((look) => look.rounds <= rounds() && chanceAt(look.rounds) <= alpha * look.share);
  return {
    ...candidate,
    isProved,
    wanted(): Flip[] {
      const chance = chanceAt(rounds());
      const isStuck = chance > alpha * MAIN_LOOK.share && flips.every(isConfirmed);
      // Two rounds say little, so sampling goes on for longer when the first trials show a trend.
      const isPromising = chance <= (rounds() < MAIN_LOOK.rounds && firstChance <= 0.1 ? 0.45 : 0.08);
      const hasLooksLeft = LOOKS.some((look) => look.rounds > rounds());
      return !isProved() && !isStuck && isPromising && hasLooksLeft ? flips : [];
    },
  };
}

/** The case's difference in units of its own noise: one failure says more of a steady case than of a shaky one. */
function scoreOf({ measure, fresh }: Flip, direction: Direction, upTo: number): number {
  const [before, after] = [fresh.before.slice(0, upTo), fresh.after.slice(0, upTo)];
  const { rounds, ahead, behind } = pairedCountsOf(measure, before, after);
  if (ahead === behind) return 0;
  const good = ahead + behind;
  const size = Math.abs(ahead - behind) / Math.sqrt((good * (2 * rounds - good)) / (2 * rounds));
  return Math.round(SCORE_STEPS * size) * (ahead > behind === (direction === 'worse') ? 1 : -1);
}

/** How many more fresh samples were good on the side that seemed better. */
function leadOf(flip: Flip): number {
  const { ahead, behind } = freshCounts(flip);
  return ahead - behind;
}
