import { sumOf } from '../base/lists.ts';
import { mean } from './rate.ts';

// Evidence here is an e-value: with no real difference, the chance that it ever reaches 1/α is at most α.
// So the results so far may decide whether sampling stops, goes on, or moves to another case.

/** One case, sampled equally often on two sides. */
export interface PairedCounts {
  rounds: number;
  /** Successes of the side that is claimed to be better, and of the other. */
  ahead: number;
  behind: number;
}

/** Possible true rates of the two sides, and a weight. The last row keeps the evidence at 0.25 or more. */
const ALTERNATIVES = [
  [0.99, 0.01, 0.3],
  [0.99, 0.3, 0.1],
  [0.7, 0.01, 0.1],
  [0.99, 0.6, 0.1],
  [0.4, 0.01, 0.05],
  [0.8, 0.2, 0.1],
  [0.5, 0.5, 0.25],
] as const;

/** Evidence that the side `ahead` is better: a weighted mean of likelihood ratios against equal rates. */
export function evidenceOf({ rounds, ahead, behind }: PairedCounts): number {
  const likelihood = (rate: number, successes: number): number =>
    rate ** successes * (1 - rate) ** (rounds - successes);
  return sumOf(ALTERNATIVES, ([high, low, weight]) => {
    const middle = (high + low) / 2;
    const ratio =
      (likelihood(high, ahead) / likelihood(middle, ahead)) *
      (likelihood(low, behind) / likelihood(middle, behind));
    return weight * ratio;
  });
}

/**
 * Evidence that more than `spared` cases differ, found by leaving out that many of the strongest.
 * The product finds many small changes, and the mean a few large ones among much noise.
 */
export function evidenceBeyond(spared: number, evidences: number[]): number {
  const rest = evidences.toSorted((a, b) => b - a).slice(spared);
  if (rest.length === 0) return 0;
  return (mean(rest) + Math.exp(sumOf(rest, Math.log))) / 2;
}
