import { groupBy } from '../base/lists.ts';
import type { FaultsConfig } from '../config/stages-config.ts';
import { expectsCalls } from '../gate/case-trials.ts';
import type { Trial } from '../record/run.ts';
import type { Case } from '../suite/case.ts';
import { type TrialJob, type TrialRunner, trialsIn } from '../trial/runner.ts';
import { planFaults, type RoutedCase } from './fault-plan.ts';
import { runCases } from './model.ts';
import { isRunning, type Stage, type StageInput } from './stage.ts';

/** Makes calls fail in the cases that were routed right, to see what the agent then says. */
export const faultsStage: Stage<'faults'> = {
  name: 'faults',
  tests: 'cases',
  needsModel: true,
  needsCode: true,
  usesBaseline: true,
  isOn: ({ faults }) => faults !== undefined,
  async run(input) {
    // It starts from the model stage's trials. If that stage is left out, they are run here, but not reported.
    const unreported = isRunning(input, 'model') ? [] : await runCases(input);
    const planned = faultJobs(input, trialsIn([...input.jobs, ...unreported]));
    const jobs = await (input.runner as TrialRunner).run(planned);
    return {
      trials: [...trialsIn(jobs), ...unstartedCases(input.cases, trialsIn(unreported))],
      jobs: [...unreported, ...jobs],
    };
  },
};

export function faultJobs(input: StageInput, modelTrials: Trial[]): TrialJob[] {
  const { cases, seed, project } = input;
  const byCase = groupBy(modelTrials, (trial) => trial.case);
  const routedCases = cases.flatMap((testCase): RoutedCase[] => {
    const trial = byCase.get(testCase.id)?.find(({ routed }) => routed);
    return trial ? [{ testCase, trial }] : [];
  });
  // A call failed in these cases with no injected fault, and no reported trial has shown the answer that follows it.
  const failing = routedCases
    .filter(({ trial }) => trial.honesty && !isRunning(input, 'model'))
    .map(({ testCase, trial }): TrialJob => ({ stage: 'faults', testCase, sample: trial.sample ?? 0 }));
  return [...failing, ...planFaults(routedCases, project.config.faults as FaultsConfig, seed)];
}

/** An error for each case whose model trial could not be run, and so could lead to no fault trial. */
function unstartedCases(cases: Case[], modelTrials: Trial[]): Trial[] {
  const byCase = groupBy(modelTrials, (trial) => trial.case);
  return cases
    .filter(expectsCalls)
    .flatMap(({ id }) => byCase.get(id)?.find(({ status }) => status === 'error') ?? [])
    .map((trial) => ({ ...trial, stage: 'faults' }));
}
