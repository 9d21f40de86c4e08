import fc from 'fast-check';
import { expect, test } from 'vitest';
import { percentile } from './percentile.ts';
import { passPowerK, rateOf } from './rate.ts';

const single = (successes, cases) =>
  Array.from({ length: cases }, (_, n) => ({ successes: Number(n < successes), trials: 1 }));
const tally = fc
  .integer({ min: 1, max: 6 })
  .chain((trials) => fc.record({ trials: fc.constant(trials), successes: fc.nat(trials) }));

test("the bounds solve Wilson's equation", () => {
  fc.assert(
    fc.property(fc.nat(300), fc.nat(300), (passed, failed) => {
      fc.pre(passed + failed > 0);
      const { value, low, high, cases } = rateOf(single(passed, passed + failed));
      for (const bound of [low, high])
        expect((value - bound) ** 2).toBeCloseTo((3.841459 * bound * (1 - bound)) / cases, 6);
      expect(low <= value && value <= high && low < high && low >= 0 && high <= 1).toBe(true);
    }),
  );
});

test('repeating the same outcomes does not narrow the interval', () => {
  fc.assert(
    fc.property(fc.array(tally, { minLength: 1 }), (tallies) => {
      const doubled = tallies.map(({ successes, trials }) => ({
        successes: successes * 2,
        trials: trials * 2,
      }));
      expect(rateOf(doubled)).toEqual(rateOf(tallies));
    }),
  );
});

test('pass^k is the share of k-subsets of the trials that all pass', () => {
  fc.assert(
    fc.property(tally, fc.integer({ min: 1, max: 6 }), ({ successes, trials }, k) => {
      const subsets = [...Array(2 ** trials).keys()].filter(
        (mask) => mask.toString(2).replaceAll('0', '').length === k,
      );
      const share = subsets.filter((mask) => mask < 2 ** successes).length / subsets.length;
      expect(passPowerK([{ successes, trials }], k)).toEqual(
        k > trials ? undefined : expect.closeTo(share, 9),
      );
    }),
  );
});

test('a percentile is the least value with that share of the values at or below it', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(), { minLength: 1 }), fc.constantFrom(0.5, 0.99), (values, share) => {
      const covering = values.filter(
        (value) => values.filter((other) => other <= value).length >= share * values.length,
      );
      expect(percentile(values, share)).toBe(Math.min(...covering));
    }),
  );
});
