import type { Trial } from '../record/run.ts';
import { type Case, expectedCalls } from '../suite/case.ts';
import type { GateInput, TrialFilter } from './gate.ts';

export type CaseFilter = (testCase: Case) => boolean;

export const expectsCalls: CaseFilter = (testCase) => expectedCalls(testCase).length > 0;

/** Without the model stage, a case whose own call fails is reported by the faults stage, with no injected fault. */
export function testsCaseAsWritten({ stage, fault }: Trial): boolean {
  return stage === 'model' || (stage === 'faults' && !fault);
}

/** The trials that test the selected cases that a gate covers. */
export function caseTrials({ trials, selected }: GateInput, covers: CaseFilter): Trial[] {
  return trials.filter(isOfCases(selected.filter(covers).map(({ id }) => id)));
}

export function isOfCases(ids: Iterable<string> = [], isCounted = testsCaseAsWritten): TrialFilter {
  const set = new Set(ids);
  return (trial) => set.has(trial.case) && isCounted(trial);
}

export function unselectedCases({ cases, selected }: GateInput): Case[] {
  const set = new Set(selected);
  return cases.filter((testCase) => !set.has(testCase));
}
