import { perCaseOf } from '../record/metrics.ts';
import { type FinishedJob, modelJobs, type TrialRunner, trialsIn } from '../trial/runner.ts';
import type { Stage, StageInput } from './stage.ts';

/** Gives each case to the model under test, `repeat` times. */
export const modelStage: Stage<'model'> = {
  name: 'model',
  tests: 'cases',
  needsModel: true,
  usesBaseline: true,
  async run(input) {
    const jobs = await runCases(input);
    return { trials: trialsIn(jobs), jobs };
  },
  summarise: ({ trials }) => ({ perCase: perCaseOf(trials.filter(({ stage }) => stage === 'model')) }),
};

export function runCases({ runner, cases, repeat }: StageInput): Promise<FinishedJob[]> {
  const samples = Array.from({ length: repeat }, (_item, sample) => sample);
  return (runner as TrialRunner).run(modelJobs(cases, samples));
}
