import { expect, test } from 'vitest';
import { HARMFUL, HARMLESS, simulate } from '../../../bench/simulation.ts';

// A short run of `npm run simulate`. The bounds allow for the noise of so few comparisons.
const RUNS = 100;
const SEED = 1;

test.each(Object.keys(HARMLESS).filter((name) => !name.includes('3,000')))(
  'false alarms are rare in simulation: %s',
  async (name) => {
    expect((await simulate(HARMLESS[name], RUNS, SEED)).alarms).toBeLessThanOrEqual(0.05);
  },
);

test.each([
  ['a deterministic model, 1 solid case breaks', { caught: 0.95, named: 0.9, calls: 1000 }],
  ['1 solid case breaks', { caught: 0.85, named: 0.85, calls: 1000 }],
  ['4 cases of one skill break', { caught: 0.97, named: 0.95, calls: 1000 }],
  ['the same, with no thief to point at the edit', { caught: 0.97, named: 0.95, calls: 1000 }],
  ["all of one skill's cases fall to 50%", { caught: 0.75, named: 0.6, calls: 1300 }],
])('caught and blamed in simulation: %s', async (name, bounds) => {
  const { alarms, named, meanCalls } = await simulate(HARMFUL[name], RUNS, SEED);
  expect(alarms).toBeGreaterThanOrEqual(bounds.caught);
  expect(named).toBeGreaterThanOrEqual(bounds.named);
  expect(meanCalls).toBeLessThan(bounds.calls);
});

test('damage that is spread over every case is caught in simulation', async () => {
  expect((await simulate(HARMFUL['every case is 10% worse'], RUNS, SEED)).alarms).toBeGreaterThanOrEqual(0.8);
});
