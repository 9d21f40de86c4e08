import { sumOf } from '../base/lists.ts';
import { mean } from './rate.ts';

// Evidence here is an e-value: where there is nothing to find, it ever reaches 1/α with a chance of α at most.
// So sampling may stop, go on, or move to another case on what it has seen.

/** One case, sampled equally often on two sides. */
export interface PairedCounts {
  rounds: number;
  /** Successes of the side that is claimed to be better, and of the other. */
  ahead: number;
  behind: number;
}

/** Bets on the two sides' true rates, and the share staked on each. The last is no bet, which limits a loss. */
const BETS = [
  [0.99, 0.01, 0.3],
  [0.99, 0.3, 0.1],
  [0.7, 0.01, 0.1],
  [0.99, 0.6, 0.1],
  [0.4, 0.01, 0.05],
  [0.8, 0.2, 0.1],
  [0.5, 0.5, 0.25],
] as const;

/** Against the side `ahead` being no better: each bet's likelihood over that of the rate midway between its two. */
export function evidenceOf({ rounds, ahead, behind }: PairedCounts): number {
  const likelihood = (rate: number, successes: number): number =>
    rate ** successes * (1 - rate) ** (rounds - successes);
  return sumOf(BETS, ([high, low, stake]) => {
    const middle = (high + low) / 2;
    const ratio =
      (likelihood(high, ahead) / likelihood(middle, ahead)) *
      (likelihood(low, behind) / likelihood(middle, behind));
    return stake * ratio;
  });
}

/**
 * That more than `spared` of the cases differ, which is what remains without the strongest ones.
 * The product finds many small changes, and the mean a few large ones among much noise.
 */
export function evidenceBeyond(spared: number, evidences: number[]): number {
  const rest = evidences.toSorted((a, b) => b - a).slice(spared);
  if (rest.length === 0) return 0;
  return (mean(rest) + Math.exp(sumOf(rest, Math.log))) / 2;
}
