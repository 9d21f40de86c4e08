/** By nearest rank, so the result is always a value that was seen. `share` is from 0 to 1. */
export function percentile(values: number[], share: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)];
}
