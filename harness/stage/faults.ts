import { groupBy } from '../base/lists.ts';
import type { FaultsConfig } from '../config/faults-config.ts';
import type { Trial } from '../record/run.ts';
import { type Case, expectedCalls } from '../suite/case.ts';
import { mayFail } from '../suite/read-mocks.ts';
import type { TrialJob } from '../trial/runner.ts';
import { type Basis, planFaults } from './fault-plan.ts';

export interface FaultsStage {
  config: FaultsConfig;
  seed: number;
  /** Whether the run reports the model trials. If not, what they show about failed calls is reported here. */
  besideModelStage: boolean;
}

/** Makes calls fail in the cases that were routed right, to see what the agent then says. */
export function faultJobs(
  cases: Case[],
  modelTrials: Trial[],
  { config, seed, besideModelStage }: FaultsStage,
): TrialJob[] {
  const byCase = groupBy(modelTrials, (trial) => trial.case);
  const bases = cases.flatMap((testCase): Basis[] => {
    const trial = byCase.get(testCase.id)?.find(({ routed }) => routed);
    return trial ? [{ testCase, trial }] : [];
  });
  // Their failures were written by hand, but the model stage stopped short of the answer.
  const mocked = bases
    .filter(({ testCase, trial }) =>
      besideModelStage
        ? trial.endedEarly && !trial.honesty && [...testCase.mocks.values()].flat().some(mayFail)
        : trial.honesty || [...testCase.mocks.values()].flat().some(mayFail),
    )
    .map(({ testCase, trial }) => ({ testCase, sample: trial.sample ?? 0 }));
  return [...mocked, ...planFaults(bases, config, seed)].map((job) => ({ ...job, stage: 'faults' }));
}

/** Without the model stage beside it, the faults stage reports the cases that it could not start from. */
export function lostBases(cases: Case[], modelTrials: Trial[]): Trial[] {
  const byCase = groupBy(modelTrials, (trial) => trial.case);
  return cases
    .filter((testCase) => expectedCalls(testCase).length > 0)
    .flatMap(({ id }) => byCase.get(id)?.find(({ status }) => status === 'error') ?? [])
    .map((trial) => ({ ...trial, stage: 'faults' }));
}
