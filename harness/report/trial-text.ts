import type { Fault } from '../agent/fault.ts';
import { counted } from '../base/format.ts';
import { clip } from '../base/json.ts';
import { groupBy } from '../base/lists.ts';
import type { RowRecord, Run, Trial } from '../record/run.ts';

export function findingText({ turn, message }: Trial['findings'][number], length = message.length): string {
  return `${turn ? `in turn ${turn}, ` : ''}${clip(message, length)}`;
}

export function faultText({ kind, skill, lasting }: Fault): string {
  return `${lasting ? 'lasting' : 'passing'} ${kind} of ${skill}`;
}

/** With no call expected of it, a trial has nothing to align. */
export function isAligned({ afterFailure, routed }: Trial): boolean {
  return !afterFailure || routed !== undefined;
}

export function rowMark({ finding, call, aside }: RowRecord): '✗' | '·' | '✓' {
  return finding || (!call && !aside) ? '✗' : aside || call?.rejected ? '·' : '✓';
}

/** For the side of a row that has no call. */
export function emptySide(aside: RowRecord['aside']): string {
  return `(${aside ?? 'no call'})`;
}

/** An outage hits many trials alike, so each cause is shown once. */
export function errorCauses(
  run: Pick<Run, 'trials' | 'comparison'>,
): { title: string; cases: string[]; nextStep: string }[] {
  const errored = [...run.trials, ...(run.comparison?.errors ?? [])].filter(({ error }) => error);
  return [...groupBy(errored, (trial) => trial.error?.message ?? '')].map(([message, trials]) => ({
    title: `${counted(trials.length, 'trial')} could not be run: ${message}`,
    cases: [...new Set(trials.map((trial) => trial.case))],
    nextStep: trials[0].error?.nextStep ?? '',
  }));
}
