import { counted, percent } from '../base/format.ts';
import type { FabricationLimit, Minimum } from '../config/gates-config.ts';
import { type Criterion, countErrors, tallyByCase } from '../record/metrics.ts';
import type { Trial } from '../record/run.ts';
import { type Rate, rateOf } from '../stats/rate.ts';
import { type GateVerdict, undecided } from './gate.ts';

// A mean of thirds or tenths can land a rounding error beyond the threshold that it equals.
export const ROUNDING = 1e-9;

type Threshold = Minimum | FabricationLimit;

const MINIMUM = { name: 'minimum', end: 'low', bound: 'lower', beyond: 'below', sign: 1 } as const;
const MAXIMUM = { name: 'maximum', end: 'high', bound: 'upper', beyond: 'above', sign: -1 } as const;

/** Applies a threshold to the share of the trials that meet `criterion`. */
export function compareTrials(threshold: Threshold, trials: Trial[], criterion: Criterion): GateVerdict {
  const rateWith = (errorsAs?: boolean): Rate | undefined =>
    rateOf(tallyByCase(trials, (trial) => (trial.status === 'error' ? errorsAs : criterion(trial))));
  return compareRate(threshold, rateWith, countErrors(trials));
}

/** Errored trials decide nothing: the gate must come out the same whether they count towards the rate or against it. */
export function compareRate(
  threshold: Threshold,
  rateWith: (errorsAs?: boolean) => Rate | undefined,
  errorCount: number,
): GateVerdict {
  const [limit, { name, end, bound, beyond, sign }] =
    'min' in threshold ? [threshold.min, MINIMUM] : [threshold.max, MAXIMUM];
  const [measured, lowest = 0, highest = 1] = [undefined, false, true].map(
    (errorsAs) => rateWith(errorsAs)?.[threshold.confident ? end : 'value'],
  );
  const errors = counted(errorCount, 'errored trial');
  if (measured === undefined) return undecided(`nothing to measure${errorCount > 0 ? `: ${errors}` : ''}`);

  const figure = `${threshold.confident ? `the ${bound} bound ` : ''}${percent(measured)}`;
  const meets = [lowest, highest].map((rate) => sign * (rate - limit) >= -ROUNDING);
  if (!meets.includes(false))
    return { status: 'pass', reason: `${figure} meets the ${name} of ${percent(limit)}` };
  if (!meets.includes(true))
    return { status: 'fail', reason: `${figure} is ${beyond} the ${name} of ${percent(limit)}` };
  const range = `${percent(lowest)} to ${percent(highest)}`;
  return undecided(`${errors} could make it ${range}; the ${name} is ${percent(limit)}`);
}
