import { mean } from '../stats/rate.ts';
import type { CaseCost, Run, Trial } from './run.ts';

/** Undefined when none of the trials could be run. */
export function caseCostOf(modelTrials: Trial[]): CaseCost | undefined {
  const finished = modelTrials.filter(({ status }) => status !== 'error');
  if (finished.length === 0) return undefined;
  const meanOf = (values: (number | null | undefined)[]): number | null =>
    values.every((value) => typeof value === 'number') ? mean(values) : null;
  const [input, output, cost] = (['inputTokens', 'outputTokens', 'cost'] as const).map((key) =>
    meanOf(finished.map(({ usage }) => usage?.[key])),
  ) as [number | null, number | null, number | null];
  const passed = finished.filter(({ status }) => status === 'pass').length;
  return {
    trials: finished.length,
    tokens: input === null || output === null ? null : input + output,
    cost,
    costPerPass: cost === null || passed === 0 ? null : (cost * finished.length) / passed,
  };
}

export function perCaseOf(modelTrials: Trial[]): Run['perCase'] {
  if (modelTrials.length === 0) return undefined;
  return {
    complete: caseCostOf(modelTrials.filter(({ endedEarly }) => !endedEarly)),
    endedEarly: caseCostOf(modelTrials.filter(({ endedEarly }) => endedEarly)),
  };
}
