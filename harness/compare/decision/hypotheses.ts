import { cached } from '../../base/cached.ts';
import { groupBy, uniqueBy } from '../../base/lists.ts';
import type { Direction, Measure } from '../../record/comparison.ts';
import { evidenceBeyond } from '../../stats/evidence.ts';
import { signFlipChance } from '../../stats/paired.ts';
import {
  CONFIRMED,
  evidenceFor,
  type Flip,
  freshCounts,
  isAccepted,
  isConfirmed,
  pairedCountsOf,
} from './flip.ts';

/** Something that the first trials suggest, and that fresh samples must prove. */
export interface Hypothesis {
  /** Absent for the suite as a whole. */
  group?: string;
  measure: Measure;
  direction: Direction;
  flips: Flip[];
  isAboutOneCase?: true;
  isProved(): boolean;
  /** The flips whose further samples could still prove it. Giving up early can never cause a false alarm. */
  wanted(): Flip[];
}

/** How many cases a group must lose. Gains do not make up for them. */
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
/** The share of its samples that one case must lose to count by itself. */
const LEAST_CHANGE = 0.5;
/** Fewer cases can never reach significance, even if all of them go one way. */
const FEWEST_OVERALL = 6;
const SCORE_STEPS = 4;

/** The first trials alone choose the hypotheses, so α is divided among these, and not among all skills. */
export function hypothesesOf(flips: Flip[], direction: Direction, limitOf: LossLimit): Hypothesis[] {
  const byMeasure = [...groupBy(flips, ({ measure }) => measure).values()];
  const local = byMeasure.flatMap((own) => groupCandidates(own, direction, limitOf));
  const overall = distinct(
    byMeasure
      .filter((own) => own.length >= FEWEST_OVERALL)
      .map((own) => ({ measure: own[0].measure, direction, flips: own })),
  );
  // Accepted losses still count in the shares of α, or accepting them would make the next run stricter.
  const open = <One extends Candidate>(candidates: One[]): One[] =>
    candidates
      .map((one) => ({ ...one, flips: one.flips.filter((flip) => !isAccepted(flip)) }))
      .filter((one) => one.flips.length > 0);
  return [
    ...open(local).map(({ limit, ...one }) =>
      limit === 1
        ? caseHypothesis(one, ALPHA / local.length)
        : groupHypothesis(one, limit, ALPHA / local.length),
    ),
    ...open(overall).map((one) => overallHypothesis(one, ALPHA / overall.length)),
  ];
}

/** The cases that support a hypothesis. */
export function movedBy({ flips, direction }: Hypothesis): Flip[] {
  return flips.filter((flip) => flip.direction === direction && evidenceFor(flip) > 2);
}

/** The flips to report as real. One that would decide the verdict by itself must meet the verdict's standard. */
export function establishedFlips(flips: Flip[], hypotheses: Hypothesis[]): Flip[] {
  const proved = new Set(hypotheses.filter((one) => one.isProved()).flatMap(movedBy));
  const alone = new Set(hypotheses.flatMap((one) => (one.isAboutOneCase ? one.flips : [])));
  return flips.filter((flip) => isConfirmed(flip) && (proved.has(flip) || !alone.has(flip)));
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
    const several = Math.max(2, limit);
    return [
      ...(along.length >= several ? [{ group, measure, direction, flips: along, limit: several }] : []),
      ...along
        .filter(({ subject }) => limit === 1 || subject.critical)
        .map((flip) => ({ group, measure, direction, flips: [flip], limit: 1 })),
    ];
  });
}

/** A misrouted case also fails, which is one thing to prove and not two. */
function distinct(candidates: Candidate[]): Candidate[] {
  const keyOf = ({ flips }: Candidate): string =>
    JSON.stringify(flips.map(({ subject, direction }) => [subject.case, subject.fault, direction]));
  return uniqueBy(candidates, keyOf);
}

/** One case has changed by itself. Any edit shifts a borderline case a little, so the change must be large. */
function caseHypothesis(candidate: Candidate, alpha: number): Hypothesis {
  const flip = candidate.flips[0] as Flip;
  const shortfall = (): number => flip.fresh.after.length * LEAST_CHANGE - leadOf(flip);
  const isProved = (): boolean => shortfall() <= 0 && evidenceFor(flip) >= Math.max(CONFIRMED, 1 / alpha);
  return {
    ...candidate,
    isAboutOneCase: true,
    isProved,
    wanted: () => (isProved() || leadOf(flip) <= 0 || shortfall() > 1 ? [] : [flip]),
  };
}

/** At least `limit` cases of a group have changed, perhaps each by little. */
function groupHypothesis(candidate: Candidate, limit: number, alpha: number): Hypothesis {
  const { flips } = candidate;
  const isProved = (): boolean => evidenceBeyond(limit - 1, flips.map(evidenceFor)) >= 1 / alpha;
  return {
    ...candidate,
    isProved,
    wanted(): Flip[] {
      const open = flips.filter((flip) => leadOf(flip) >= flip.fresh.after.length * PACE - SLACK);
      return !isProved() && open.length >= limit && open.some((flip) => leadOf(flip) > 0) ? open : [];
    },
  };
}

/** Each case has one score, so that many samples of a few broken cases cannot prove an overall change. */
function overallHypothesis(candidate: Candidate, alpha: number): Hypothesis {
  const { flips, direction } = candidate;
  const firstChance = signFlipChance(flips.map((flip) => (flip.direction === direction ? 1 : -1)));
  const rounds = (): number =>
    flips.reduce((least, { fresh }) => Math.min(least, fresh.after.length), Number.POSITIVE_INFINITY);
  const chances = new Map<string, number>();
  const chanceAt = (upTo: number): number => {
    const scores = flips.map((flip) => scoreOf(flip, direction, upTo));
    return cached(chances, scores.join(), () => signFlipChance(scores));
  };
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
