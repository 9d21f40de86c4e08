import type { Fault } from '../agent/fault.ts';
import type { Place } from '../base/input-error.ts';
import { uniqueBy } from '../base/lists.ts';
import type { Difference } from '../stats/paired.ts';
import type { CaseCost, Trial } from './run.ts';

export const MEASURES = ['routing', 'pass', 'fabrication'] as const;
export type Measure = (typeof MEASURES)[number];
export type Direction = 'worse' | 'better';

/** Edits that belong to no one skill. */
export const SETTINGS = '(settings)';
export const ORDER = '(order)';

/** The part of the run record that compares it with a baseline. */
export interface Comparison {
  baseline: { name: string; kind: 'git ref' | 'folder' | 'config' | 'saved run'; servedBy: string[] };
  /** `undecided` when trials that could not be run might hide a regression. */
  outcome: 'better' | 'worse' | 'mixed' | 'unchanged' | 'undecided';
  /** Skills, and "(none)" for the cases that expect no call. */
  regressed: string[];
  improved: string[];
  /** The skills whose edits cause the regressions. */
  blamed: string[];
  shifts: Shift[];
  differences: Partial<Record<Measure, Difference & Change<number>>>;
  /** The mean cost in the first trials of the paired cases. */
  perCase?: Change<CaseCost>;
  edits: Edit[];
  settings: ({ name: string } & Change<unknown>)[];
  /** The skills are offered in another order. */
  reordered: boolean;
  /** What has changed, but is the same on both sides because the baseline borrows it: settings, and skills' code. */
  unseen: { settings: string[]; code: string[] };
  flips: FlipRecord[];
  cases: {
    paired: number;
    added: string[];
    removed: string[];
    edited: string[];
    /** They fail on both sides, and something `unseen` may be why. */
    unexplained: string[];
    /** They passed on the baseline at first, and now fail there too. Empty unless they are more than chance gives. */
    drifted: string[];
  };
  warnings: string[];
  /** Trials besides the run's own. */
  trials: { baseline: number; confirmation: number; blame: number };
  /** The further trials that could not be run. */
  errors: Trial[];
  recordings: string[];
}

export interface Change<Value> {
  before: Value;
  after: Value;
}

/** A confirmed change, in one group or, without `group`, over the whole suite. */
export interface Shift {
  group?: string;
  measure: Measure;
  direction: Direction;
  cases: string[];
  /** Skills, "(settings)" or "(order)". */
  blamed: string[];
}

export interface Edit {
  skill: string;
  change: 'added' | 'removed' | 'edited';
  /** The parts of the definition that differ. */
  parts: string[];
  description: Change<string>;
  /** Where the description is written, unless the skill was removed. */
  place?: Place;
  /** The estimated tokens of the whole definition. */
  tokens: Change<number>;
  /** The routing rate in the first trials of its paired cases. */
  routing?: Change<number> & { cases: number };
}

/** `good` and `rounds` count fresh samples only. */
export interface FlipRecord {
  case: string;
  measure: Measure;
  fault?: Fault;
  groups: string[];
  direction: Direction;
  status: 'confirmed' | 'not confirmed' | 'not run';
  rounds: number;
  good: Change<number>;
  /** The skills that it called at first. */
  calls: Change<string[]>;
  /** What was wrong, on the side that was worse. */
  finding?: string;
}

/** The cases that the comparison cannot judge. */
export function unpairedCases({ cases: { added, edited } }: Comparison): Set<string> {
  return new Set([...added, ...edited]);
}

/** The flips in one direction that fresh samples confirmed, with one for each case. */
export function confirmedFlips({ flips }: Pick<Comparison, 'flips'>, way: Direction): FlipRecord[] {
  const confirmed = flips.filter(({ status, direction }) => status === 'confirmed' && direction === way);
  return uniqueBy(confirmed, (flip) => flip.case);
}

export function hasRegression({ outcome }: Pick<Comparison, 'outcome'>): boolean {
  return outcome === 'worse' || outcome === 'mixed';
}
