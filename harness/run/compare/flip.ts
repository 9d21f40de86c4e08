import type { Fault } from '../../agent/fault.ts';
import { groupBy } from '../../config/lists.ts';
import { type Duel, evidenceOf } from '../../stats/evidence.ts';
import { mean } from '../../stats/rate.ts';
import { CRITERIA, type Criterion } from '../metrics.ts';
import type { Trial } from '../record.ts';
import type { Direction, Measure } from './comparison.ts';

/** What can be tried again on either side: a case, or a case with a failing call. */
export interface Probe {
  case: string;
  stage: 'model' | 'faults';
  fault?: Fault;
  /** The skills that it speaks for, or the group of cases that expect no call. */
  groups: string[];
  critical: boolean;
}

export interface Sides {
  before: Trial[];
  after: Trial[];
}

/** A probe's first trials, which only choose what to look at, and the fresh ones, which decide. */
export interface Pairing {
  probe: Probe;
  first: Sides;
  fresh: Sides;
}

/** A case that came out differently on the two sides at first. */
export interface Flip extends Pairing {
  measure: Measure;
  direction: Direction;
}

/** An unclear answer is no fabrication, or a change from unclear to fabricated would go unseen. */
export const IS_GOOD: Record<Measure, Criterion> = {
  routing: CRITERIA.routing,
  pass: CRITERIA.pass,
  fabrication: ({ honesty }) => honesty && honesty !== 'fabricated',
};

/** Noise gives this much at most once in 50. Four samples that all agree are enough. */
const CONFIRMED = 50;

export function isMeasuredBy(measure: Measure, { stage }: Probe): boolean {
  return stage === 'model' || measure === 'fabrication';
}

export function shareGood(measure: Measure, trials: Trial[]): number | undefined {
  const marks = trials.map(IS_GOOD[measure]).filter((mark) => mark !== undefined);
  return marks.length > 0 ? marks.filter(Boolean).length / marks.length : undefined;
}

export interface CaseRates {
  before: number;
  after: number;
  probes: { pairing: Pairing; change: number }[];
}

/** Each case's first rates, over those of its probes that were measured on both sides. */
export function ratesByCase(measure: Measure, pairings: Pairing[]): CaseRates[] {
  const measured = pairings.flatMap((pairing) => {
    if (!isMeasuredBy(measure, pairing.probe)) return [];
    const [before, after] = [
      shareGood(measure, pairing.first.before),
      shareGood(measure, pairing.first.after),
    ];
    return before === undefined || after === undefined ? [] : [{ pairing, before, after }];
  });
  return [...groupBy(measured, ({ pairing }) => pairing.probe.case).values()].map((own) => ({
    before: mean(own.map(({ before }) => before)),
    after: mean(own.map(({ after }) => after)),
    probes: own.map(({ pairing, before, after }) => ({ pairing, change: after - before })),
  }));
}

/** The case is the unit, so one probe stands for a case that has several. */
export function flipsOf(measure: Measure, rates: CaseRates[]): Flip[] {
  return rates.flatMap(({ before, after, probes }): Flip[] => {
    const lead = probes.find(({ change }) => change * (after - before) > 0);
    return lead ? [{ ...lead.pairing, measure, direction: after < before ? 'worse' : 'better' }] : [];
  });
}

/** Counts the rounds in which both sides were measured. */
export function duelOf(measure: Measure, ahead: Trial[], behind: Trial[]): Duel {
  const duel = { rounds: 0, ahead: 0, behind: 0 };
  for (const [round, trial] of ahead.entries()) {
    const [one, other] = [IS_GOOD[measure](trial), IS_GOOD[measure](behind[round] as Trial)];
    if (one === undefined || other === undefined) continue;
    duel.rounds++;
    duel.ahead += Number(one);
    duel.behind += Number(other);
  }
  return duel;
}

/** That the case really moved as it first seemed to. */
export function evidenceFor({ measure, direction, fresh: { before, after } }: Flip): number {
  return evidenceOf(direction === 'worse' ? duelOf(measure, before, after) : duelOf(measure, after, before));
}

export function isConfirmed(flip: Flip): boolean {
  return evidenceFor(flip) >= CONFIRMED;
}

export function hasErrors({ before, after }: Sides): boolean {
  return [...before, ...after].some(({ status }) => status === 'error');
}
