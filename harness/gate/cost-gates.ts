import { counted, dollars, percent, whole } from '../base/format.ts';
import { CEILING_NAMES, type Ceiling, type GatesConfig } from '../config/gates-config.ts';
import { caseCostOf } from '../record/case-cost.ts';
import type { Change, Comparison } from '../record/comparison.ts';
import { countErrors } from '../record/metrics.ts';
import type { GateResult, LibraryTokens, Trial } from '../record/run.ts';
import { type GateVerdict, ROUNDING } from './rulings.ts';

export interface Costs {
  library?: LibraryTokens;
  modelTrials: Trial[];
  comparison?: Comparison;
  /** Why a gate on the library, on the cases, or on growth cannot be applied. */
  obstacles: Partial<Record<'library' | 'cases' | 'total' | 'growth', GateVerdict>>;
}

interface Figure {
  value: number | null | undefined;
  growth?: Change<number | null | undefined>;
  show(value: number): string;
}

export function costGates(gates: GatesConfig, costs: Costs): GateResult[] {
  const { obstacles, modelTrials } = costs;
  const errors = countErrors(modelTrials);
  const outage: GateVerdict | undefined =
    errors > 0 ? { status: 'undecided', reason: `${counted(errors, 'trial')} could not be run` } : undefined;
  return CEILING_NAMES.flatMap((name): GateResult[] => {
    const { max, maxIncrease }: Ceiling = gates[name] ?? {};
    const obstacle = name === 'tokens' ? obstacles.library : (obstacles.cases ?? outage);
    const figure = (): Figure => figuresOf(costs)[name];
    return [
      ...(max === undefined
        ? []
        : [obstacle ?? (name === 'cost' ? obstacles.total : undefined) ?? ruleOnMax(figure(), max)]),
      ...(maxIncrease === undefined
        ? []
        : [obstacle ?? obstacles.growth ?? ruleOnGrowth(figure(), maxIncrease)]),
    ].map((ruling) => ({ name, ...ruling }));
  });
}

function figuresOf({
  library,
  modelTrials,
  comparison,
}: Costs): Record<(typeof CEILING_NAMES)[number], Figure> {
  const perCase = caseCostOf(modelTrials);
  const cases = new Set(modelTrials.map((trial) => trial.case)).size;
  const paired = (key: 'tokens' | 'cost'): Figure['growth'] => ({
    before: comparison?.perCase?.before[key],
    after: comparison?.perCase?.after[key],
  });
  return {
    tokens: {
      value: library?.definitions,
      growth: { before: library?.baseline, after: library?.definitions },
      show: (value) => `${whole(value)} tokens`,
    },
    caseTokens: {
      value: perCase?.tokens,
      growth: paired('tokens'),
      show: (value) => `${whole(value)} tokens`,
    },
    // One trial of each case, so that neither --repeat nor a comparison moves it.
    cost: { value: perCase?.cost && perCase.cost * cases, growth: paired('cost'), show: dollars },
  };
}

const UNKNOWN: GateVerdict = {
  status: 'undecided',
  reason: 'nothing to measure: the usage or the price is unknown',
};

function ruleOnMax({ value, show }: Figure, max: number): GateVerdict {
  if (typeof value !== 'number') return UNKNOWN;
  const holds = value <= max * (1 + ROUNDING);
  return {
    status: holds ? 'pass' : 'fail',
    reason: `${show(value)} ${holds ? 'meets' : 'is above'} the maximum of ${show(max)}`,
  };
}

function ruleOnGrowth({ growth, show }: Figure, limit: number): GateVerdict {
  const { before, after } = growth ?? {};
  if (typeof before !== 'number' || typeof after !== 'number') return UNKNOWN;
  const holds = after <= before * (1 + limit + ROUNDING);
  const change =
    before > 0 ? `, ${percent(Math.abs(after / before - 1))} ${after < before ? 'less' : 'more'}` : '';
  return {
    status: holds ? 'pass' : 'fail',
    reason: `${show(before)} → ${show(after)}${change}; at most ${percent(limit)} more is allowed`,
  };
}
