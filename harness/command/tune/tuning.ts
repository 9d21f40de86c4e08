import type { Usage } from '../../model/cost/usage.ts';
import { type Comparison, confirmedFlips } from '../../record/comparison.ts';
import type { Trial } from '../../record/run.ts';

/** The held-out cases that a description must gain to count as better. */
export const LEAST_GAIN = 2;

export interface Candidate {
  source: 'boundary sentences' | 'rewrite';
  description: string;
  /** How many of the misrouted picking cases it routed right, in one trial each. */
  mended: number;
  /** For a finalist, the picking cases that it fixes less those that it breaks. */
  gain?: number;
}

export interface Tuning {
  skill: string;
  outcome: 'better' | 'not better' | 'nothing better' | 'no mistakes' | 'too few cases' | 'undecided';
  cases: { own: number; needed: number; picking: number; heldOut: number; misrouted: number };
  candidates: Candidate[];
  picked?: Candidate;
  /** The picked description beside the current one, on the held-out cases. */
  heldOut?: Comparison;
  /** What it costs other skills, over both halves. */
  harms?: string;
  error?: Trial['error'];
  usage?: Usage;
}

/** Cases fixed less cases broken, as fresh samples confirm them. */
export function gainOf(comparison: Comparison): number {
  return confirmedFlips(comparison, 'better').length - confirmedFlips(comparison, 'worse').length;
}
