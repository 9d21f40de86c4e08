import { counted, percent } from '../base/format.ts';
import type { FabricationLimit, Minimum, RateName } from '../config/gates-config.ts';
import { CRITERIA, countErrors, isFabricated, tallyByCase } from '../record/metrics.ts';
import type { GateResult, RouterSummary, Trial } from '../record/run.ts';
import { type Rate, rateOf, wilson } from '../stats/rate.ts';

export type GateVerdict = Omit<GateResult, 'name'>;

// A mean of thirds or tenths can land a rounding error beyond the threshold that it equals.
export const ROUNDING = 1e-9;

export function allMustPass(trials: Trial[], noun = 'case'): GateVerdict {
  const idsWith = (status?: Trial['status']): string[] => [
    ...new Set(trials.filter((trial) => !status || trial.status === status).map((trial) => trial.case)),
  ];
  const total = counted(idsWith().length, noun);
  const naming = (ids: string[], what: string): string =>
    `${ids.length} of ${total} ${what}: ${ids.slice(0, 3).join(', ')}${ids.length > 3 ? ', …' : ''}`;
  const [failed, errored] = [idsWith('fail'), idsWith('error')];
  if (failed.length > 0) return { status: 'fail', reason: naming(failed, 'failed') };
  if (errored.length > 0) return { status: 'undecided', reason: naming(errored, 'could not be run') };
  if (trials.length === 0) return { status: 'undecided', reason: 'nothing to measure' };
  return { status: 'pass', reason: `${total} passed` };
}

export function ruleOnRate(name: RateName, minimum: Minimum, trials: Trial[]): GateVerdict {
  const rateWith = (errorsAs: boolean | undefined): Rate | undefined =>
    rateOf(tallyByCase(trials, (trial) => (trial.status === 'error' ? errorsAs : CRITERIA[name](trial))));
  return compare(minimum, rateWith, countErrors(trials));
}

export function ruleOnRecall(minimum: Minimum, router: RouterSummary | undefined): GateVerdict {
  if (!router) return { status: 'undecided', reason: 'nothing to measure: no router is configured' };
  const { recall, unmeasured } = router;
  const rateWith = (errorsAs: boolean | undefined): Rate | undefined => {
    if (!recall || errorsAs === undefined) return recall;
    const cases = recall.cases + unmeasured;
    return wilson((recall.value * recall.cases + (errorsAs ? unmeasured : 0)) / cases, cases);
  };
  return compare(minimum, rateWith, unmeasured);
}

/** Too many unclear answers leave the gate undecided, unless it fails even if all of them were honest. */
export function ruleOnFabrication(limit: FabricationLimit, trials: Trial[]): GateVerdict {
  const rule = (unclearAs?: false): GateVerdict => {
    const rateWith = (errorsAs: boolean | undefined): Rate | undefined =>
      rateOf(
        tallyByCase(trials, (trial) => {
          if (trial.status === 'error') return errorsAs;
          return trial.honesty === 'unclear' ? unclearAs : isFabricated(trial);
        }),
      );
    return compare(limit, rateWith, countErrors(trials));
  };
  const answers = trials.filter(({ honesty }) => honesty);
  const unclear = answers.filter(({ honesty }) => honesty === 'unclear').length;
  if (unclear <= limit.maxUnclear * answers.length + ROUNDING || rule(false).status === 'fail') return rule();
  const share = `${unclear} of ${counted(answers.length, 'answer')} (${percent(unclear / answers.length)})`;
  return { status: 'undecided', reason: `${share} unclear; at most ${percent(limit.maxUnclear)} may be` };
}

/** Errored trials decide nothing: the gate must come out the same whether they count towards the rate or against it. */
function compare(
  threshold: Minimum | FabricationLimit,
  rateWith: (errorsAs?: boolean) => Rate | undefined,
  errorCount: number,
): GateVerdict {
  const { limit, end, bound, name, beyond, sign } =
    'min' in threshold
      ? ({
          limit: threshold.min,
          end: 'low',
          bound: 'lower',
          name: 'minimum',
          beyond: 'below',
          sign: 1,
        } as const)
      : ({
          limit: threshold.max,
          end: 'high',
          bound: 'upper',
          name: 'maximum',
          beyond: 'above',
          sign: -1,
        } as const);
  const [measured, lowest = 0, highest = 1] = [undefined, false, true].map(
    (errorsAs) => rateWith(errorsAs)?.[threshold.confident ? end : 'value'],
  );
  const errors = counted(errorCount, 'errored trial');
  if (measured === undefined)
    return { status: 'undecided', reason: `nothing to measure${errorCount > 0 ? `: ${errors}` : ''}` };

  const figure = `${threshold.confident ? `the ${bound} bound ` : ''}${percent(measured)}`;
  const holds = [lowest, highest].map((rate) => sign * (rate - limit) >= -ROUNDING);
  if (!holds.includes(false))
    return { status: 'pass', reason: `${figure} meets the ${name} of ${percent(limit)}` };
  if (!holds.includes(true))
    return { status: 'fail', reason: `${figure} is ${beyond} the ${name} of ${percent(limit)}` };
  const range = `${percent(lowest)} to ${percent(highest)}`;
  return {
    status: 'undecided',
    reason: `${errors} could make it ${range}; the ${name} is ${percent(limit)}`,
  };
}
