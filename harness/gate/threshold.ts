import { counted, percent } from '../base/format.ts';
import type { FabricationLimit, Minimum } from '../config/gates-config.ts';
import type { Rate } from '../stats/rate.ts';
import type { GateVerdict } from './gate.ts';

// A mean of thirds or tenths can land a rounding error beyond the threshold that it equals.
export const ROUNDING = 1e-9;

/** Errored trials decide nothing: the gate must come out the same whether they count towards the rate or against it. */
export function compareRate(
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
  const meets = [lowest, highest].map((rate) => sign * (rate - limit) >= -ROUNDING);
  if (!meets.includes(false))
    return { status: 'pass', reason: `${figure} meets the ${name} of ${percent(limit)}` };
  if (!meets.includes(true))
    return { status: 'fail', reason: `${figure} is ${beyond} the ${name} of ${percent(limit)}` };
  const range = `${percent(lowest)} to ${percent(highest)}`;
  return {
    status: 'undecided',
    reason: `${errors} could make it ${range}; the ${name} is ${percent(limit)}`,
  };
}
