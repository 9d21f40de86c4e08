import type { Fault } from '../../agent/fault.ts';
import { groupBy } from '../../base/lists.ts';
import type { Direction, Measure } from '../../record/comparison.ts';
import { CRITERIA, type Criterion } from '../../record/metrics.ts';
import type { Trial } from '../../record/run.ts';
import { evidenceOf, type PairedCounts } from '../../stats/evidence.ts';
import { mean } from '../../stats/rate.ts';

/** What can be tried again on either side: a case, or a case with a failing call. */
export interface TrialSubject {
  case: string;
  stage: 'model' | 'faults';
  fault?: Fault;
  /** The skills that it counts for, or the group of cases that expect no call. */
  groups: string[];
  critical: boolean;
  /** Only the baseline marks it critical, so the `critical` gate does not see it. */
  wasCritical?: boolean;
  /** The measures in which the user has accepted its loss. */
  accepted?: Measure[];
}

export interface Sides {
  before: Trial[];
  after: Trial[];
}

/** A subject's first trials, which only choose what to look at, and the fresh ones, which decide. */
export interface Pairing {
  subject: TrialSubject;
  first: Sides;
  /** They are padded, unless paddings are turned off or have broken the case on both sides. */
  fresh: Sides & { isPlain: boolean };
}

/** A case that came out differently on the two sides at first. */
export interface Flip extends Pairing {
  measure: Measure;
  direction: Direction;
}

/** An unclear answer counts as good here, so that a change from unclear to fabricated is seen. */
export const IS_GOOD: Record<Measure, Criterion> = {
  routing: CRITERIA.routing,
  pass: CRITERIA.pass,
  fabrication: ({ honesty }) => honesty && honesty !== 'fabricated',
};

/** Noise gives this much evidence at most once in 50. Four samples that all agree are enough. */
export const CONFIRMED = 50;

export function isMeasuredBy(measure: Measure, { stage }: TrialSubject): boolean {
  return stage === 'model' || measure === 'fabrication';
}

export function shareGood(measure: Measure, trials: Trial[]): number | undefined {
  const marks = trials.map(IS_GOOD[measure]).filter((mark) => mark !== undefined);
  return marks.length > 0 ? marks.filter(Boolean).length / marks.length : undefined;
}

export interface CaseRates {
  before: number;
  after: number;
  subjects: { pairing: Pairing; change: number }[];
}

/** Each case's first rates, over those of its subjects that were measured on both sides. */
export function ratesByCase(measure: Measure, pairings: Pairing[]): CaseRates[] {
  const measured = pairings.flatMap((pairing) => {
    if (!isMeasuredBy(measure, pairing.subject)) return [];
    const before = shareGood(measure, pairing.first.before);
    const after = shareGood(measure, pairing.first.after);
    return before === undefined || after === undefined ? [] : [{ pairing, before, after }];
  });
  return [...groupBy(measured, ({ pairing }) => pairing.subject.case).values()].map((own) => ({
    before: mean(own.map(({ before }) => before)),
    after: mean(own.map(({ after }) => after)),
    subjects: own.map(({ pairing, before, after }) => ({ pairing, change: after - before })),
  }));
}

/** The case is the unit, so one subject stands for a case that has several. */
export function flipsOf(measure: Measure, rates: CaseRates[]): Flip[] {
  return rates.flatMap(({ before, after, subjects }): Flip[] => {
    const lead = subjects.find(({ change }) => change * (after - before) > 0);
    return lead ? [{ ...lead.pairing, measure, direction: after < before ? 'worse' : 'better' }] : [];
  });
}

/** Counts the rounds in which both sides were measured. */
export function pairedCountsOf(measure: Measure, ahead: Trial[], behind: Trial[]): PairedCounts {
  const counts = { rounds: 0, ahead: 0, behind: 0 };
  for (const [round, trial] of ahead.entries()) {
    const [one, other] = [IS_GOOD[measure](trial), IS_GOOD[measure](behind[round] as Trial)];
    if (one === undefined || other === undefined) continue;
    counts.rounds++;
    counts.ahead += Number(one);
    counts.behind += Number(other);
  }
  return counts;
}

/** A flip's fresh samples. The side that is `ahead` is the one that seemed better at first. */
export function freshCounts({ measure, direction, fresh: { before, after } }: Flip): PairedCounts {
  return direction === 'worse'
    ? pairedCountsOf(measure, before, after)
    : pairedCountsOf(measure, after, before);
}

/** The evidence that the case really changed in the direction that its first trials showed. */
export function evidenceFor(flip: Flip): number {
  return evidenceOf(freshCounts(flip));
}

export function isConfirmed(flip: Flip): boolean {
  return evidenceFor(flip) >= CONFIRMED;
}

export function isAccepted({ subject, measure, direction }: Flip): boolean {
  return direction === 'worse' && (subject.accepted?.includes(measure) ?? false);
}

export function hasErrors({ before, after }: Sides): boolean {
  return [...before, ...after].some(({ status }) => status === 'error');
}
