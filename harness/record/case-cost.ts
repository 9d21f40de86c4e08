import { mean } from '../stats/rate.ts';
import type { CaseCost, Run, Trial } from './run.ts';

/** Undefined when none of them could be run. */
export function caseCostOf(modelTrials: Trial[]): CaseCost | undefined {
  const held = modelTrials.filter(({ status }) => status !== 'error');
  if (held.length === 0) return undefined;
  const meanOf = (values: (number | null | undefined)[]): number | null =>
    values.every((value) => typeof value === 'number') ? mean(values) : null;
  const [input, output, cost] = (['inputTokens', 'outputTokens', 'cost'] as const).map((key) =>
    meanOf(held.map(({ usage }) => usage?.[key])),
  ) as [number | null, number | null, number | null];
  const passed = held.filter(({ status }) => status === 'pass').length;
  return {
    trials: held.length,
    tokens: input === null || output === null ? null : input + output,
    cost,
    costPerPass: cost === null || passed === 0 ? null : (cost * held.length) / passed,
  };
}

export function perCaseOf(modelTrials: Trial[]): Run['perCase'] {
  if (modelTrials.length === 0) return undefined;
  return {
    complete: caseCostOf(modelTrials.filter(({ endedEarly }) => !endedEarly)),
    endedEarly: caseCostOf(modelTrials.filter(({ endedEarly }) => endedEarly)),
  };
}
