import type { StageStatus } from '../record/run.ts';
import type { CaseFilter } from './case-trials.ts';
import { type GateInput, type GateVerdict, undecided } from './gate.ts';

// The reasons why a gate cannot be applied. Each function returns undefined when there is none.

export const LEFT_OUT_BY_ONLY: GateVerdict = { status: 'left out', reason: '--only leaves out its stage' };
export const NO_MODEL: GateVerdict = undecided('nothing to measure: no model is configured');

export function stageStatus({ stages }: GateInput, stage: string): StageStatus | undefined {
  return stages.find(({ name }) => name === stage)?.status;
}

export function leftOutBy(selector: GateInput['selector']): GateVerdict {
  const reason =
    selector === '--grep' ? '--grep leaves out its cases' : '--changed leaves out cases that it needs';
  return { status: 'left out', reason };
}

/** The suite has cases that the gate covers, but none of them is selected. */
export function selectionObstacle(input: GateInput, covers: CaseFilter): GateVerdict | undefined {
  const { cases, selected, selector } = input;
  return selector && cases.some(covers) && !selected.some(covers) ? leftOutBy(selector) : undefined;
}

/** For a gate on the trials of `stage`, in the cases that it covers. */
export function stageObstacle(input: GateInput, stage: string, covers: CaseFilter): GateVerdict | undefined {
  const status = stageStatus(input, stage);
  if (status === 'left out') return LEFT_OUT_BY_ONLY;
  return selectionObstacle(input, covers) ?? (status === 'no model' ? NO_MODEL : undefined);
}

/** The cases near an edit are no fair sample of the suite, so a threshold on a rate does not fit them. */
export function thresholdObstacle({ selector, selected, cases }: GateInput): GateVerdict | undefined {
  return selector === '--changed' && selected.length < cases.length ? leftOutBy(selector) : undefined;
}

export function baselineObstacle({ config, isBaselineLeftOut }: GateInput): GateVerdict | undefined {
  if (config.baseline) return undefined;
  return isBaselineLeftOut
    ? { status: 'left out', reason: '--no-baseline leaves it out' }
    : undecided('nothing to measure: there is no baseline');
}
