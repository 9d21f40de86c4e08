/** A share with its 95% interval. */
export interface Rate {
  value: number;
  low: number;
  high: number;
  cases: number;
}

/** One case's trials. */
export interface Tally {
  successes: number;
  trials: number;
}

/** The normal quantile for a two-sided 95% interval. */
export const Z = 1.959963984540054;

/**
 * The mean of the cases' own rates, with a Wilson interval over the number of cases.
 * A case's rate lies in [0, 1], so it varies no more than one trial does, and the interval stays valid
 * however the repeats are correlated.
 */
export function rateOf(tallies: Tally[]): Rate | undefined {
  const measured = tallies.filter(({ trials }) => trials > 0);
  if (measured.length === 0) return undefined;
  return wilson(mean(measured.map(({ successes, trials }) => successes / trials)), measured.length);
}

export function wilson(value: number, cases: number): Rate {
  const weight = Z ** 2 / cases;
  const centre = (value + weight / 2) / (1 + weight);
  const margin = (Z * Math.sqrt((value * (1 - value) + weight / 4) / cases)) / (1 + weight);
  return { value, low: value === 0 ? 0 : centre - margin, high: value === 1 ? 1 : centre + margin, cases };
}

/** pass^k: the chance that k trials of a case all pass, over the cases that have at least k. */
export function passPowerK(tallies: Tally[], k: number): number | undefined {
  const chances = tallies
    .filter(({ trials }) => trials >= k)
    .map(({ successes, trials }) => {
      let chance = 1;
      for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, successes - drawn) / (trials - drawn);
      return chance;
    });
  return chances.length > 0 ? mean(chances) : undefined;
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
