import { percent } from '../harness/base/format.ts';
import { HARMFUL, HARMLESS, simulate } from './simulation.ts';

const [runs = 1000, seed = 1] = process.argv.slice(2).map(Number);

for (const [title, scenarios] of [
  ['False alarms', HARMLESS],
  ['Caught', HARMFUL],
] as const) {
  const rows: Record<string, object> = {};
  for (const [name, scenario] of Object.entries(scenarios)) {
    const { alarms, named, meanCalls, mostCalls } = await simulate(scenario, runs, seed);
    rows[name] = {
      [title]: percent(alarms),
      ...(scenarios === HARMFUL && { 'Named and blamed': percent(named) }),
      'Mean calls': Math.round(meanCalls),
      'Most calls': mostCalls,
    };
  }
  console.table(rows);
}
