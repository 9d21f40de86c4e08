import { counted, dollars, percent, whole } from '../base/format.ts';
import type { CeilingName } from '../config/gates-config.ts';
import type { Change } from '../record/comparison.ts';
import { caseCostOf, countErrors } from '../record/metrics.ts';
import { type Gate, type GateInput, type GateVerdict, undecided } from './gate.ts';
import {
  baselineObstacle,
  LEFT_OUT_BY_ONLY,
  leftOutBy,
  NO_MODEL,
  stageObstacle,
  stageStatus,
} from './obstacles.ts';
import { ROUNDING } from './threshold.ts';

/** What a ceiling limits. `before` and `after` are the two sides of a comparison. */
interface Figure extends Partial<Change<number | null>> {
  value?: number | null;
  show(value: number): string;
  obstacle?: GateVerdict;
  /** Why the maximum does not apply, although the growth does. */
  maximumObstacle?: GateVerdict;
}

const showTokens = (value: number): string => `${whole(value)} tokens`;

export const tokensGate: Gate = ceilingGate('tokens', 'tokens', ({ tokens }) => ({
  value: tokens?.definitions,
  before: tokens?.baseline,
  after: tokens?.definitions,
  show: showTokens,
  obstacle: tokens ? undefined : LEFT_OUT_BY_ONLY,
}));

export const caseTokensGate: Gate = ceilingGate('caseTokens', 'model', (input) => ({
  ...meanOfCases(input, 'tokens'),
  show: showTokens,
}));

export const costGate: Gate = ceilingGate('cost', 'model', (input) => {
  const { selected, cases, selector } = input;
  const figure = meanOfCases(input, 'cost');
  const maximumObstacle = selected.length < cases.length ? leftOutBy(selector) : undefined;
  // It counts one trial of each case, so that neither --repeat nor a comparison moves it.
  return { ...figure, value: figure.value && figure.value * selected.length, show: dollars, maximumObstacle };
});

function ceilingGate(name: CeilingName, stage: string, measure: (input: GateInput) => Figure): Gate {
  return {
    name,
    needs: [stage],
    decide(input) {
      const ceiling = input.config.gates[name];
      if (!ceiling) return undefined;
      const { max, maxIncrease } = ceiling;
      const figure = measure(input);
      const { obstacle, maximumObstacle } = figure;
      const verdicts: GateVerdict[] = [];
      if (max !== undefined) verdicts.push(obstacle ?? maximumObstacle ?? decideMaximum(figure, max));
      if (maxIncrease !== undefined)
        verdicts.push(obstacle ?? baselineObstacle(input) ?? decideGrowth(figure, maxIncrease));
      return verdicts;
    },
    advice: () => [{ text: 'Trim what costs the most, or raise the limit', see: { view: 'tokens' } }],
  };
}

function meanOfCases(input: GateInput, key: 'tokens' | 'cost'): Omit<Figure, 'show'> {
  const trials = input.trials.filter(({ stage }) => stage === 'model');
  const errors = countErrors(trials);
  const outage = undecided(`${counted(errors, 'trial')} could not be run`);
  const { before, after } = input.comparison?.perCase ?? {};
  const obstacle =
    stageStatus(input, 'model') === 'no model' ? NO_MODEL : stageObstacle(input, 'model', () => true);
  return {
    value: caseCostOf(trials)?.[key],
    before: before?.[key],
    after: after?.[key],
    obstacle: obstacle ?? (errors > 0 ? outage : undefined),
  };
}

const UNKNOWN = undecided('nothing to measure: the usage or the price is unknown');

function decideMaximum({ value, show }: Figure, max: number): GateVerdict {
  if (typeof value !== 'number') return UNKNOWN;
  const meets = value <= max * (1 + ROUNDING);
  return {
    status: meets ? 'pass' : 'fail',
    reason: `${show(value)} ${meets ? 'meets' : 'is above'} the maximum of ${show(max)}`,
  };
}

function decideGrowth({ before, after, show }: Figure, limit: number): GateVerdict {
  if (typeof before !== 'number' || typeof after !== 'number') return UNKNOWN;
  const meets = after <= before * (1 + limit + ROUNDING);
  const change =
    before > 0 ? `, ${percent(Math.abs(after / before - 1))} ${after < before ? 'less' : 'more'}` : '';
  return {
    status: meets ? 'pass' : 'fail',
    reason: `${show(before)} → ${show(after)}${change}; at most ${percent(limit)} more is allowed`,
  };
}
