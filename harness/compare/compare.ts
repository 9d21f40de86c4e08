import { groupBy } from '../base/lists.ts';
import { DEFAULT_REGRESSION_CASES } from '../config/gates-config.ts';
import type { ModelConfig } from '../config/model-config.ts';
import type { Project } from '../project/project.ts';
import type { Comparison } from '../record/comparison.ts';
import type { Trial } from '../record/run.ts';
import { createContext, type TrialContext } from '../trial/context.ts';
import { type FinishedJob, servedModels, TrialRunner, trialsIn } from '../trial/runner.ts';
import { type Changes, groupsOf } from './changes.ts';
import { decide, type FirstPass } from './decide.ts';
import type { TrialSubject } from './flip.ts';
import { ModelComparisonRunner } from './model-runner.ts';
import { summarise } from './summary.ts';

/** Compares the current side's finished jobs with the baseline's, and confirms what differs. It also returns the jobs that this took. */
export function compare(
  current: FinishedJob[],
  changes: Changes,
  project: Project,
  own: TrialRunner,
): Promise<{ comparison: Comparison; jobs: FinishedJob[] }> {
  return withComparisonRunner(changes, project, own, async (runner) => {
    const firstPass = await sampleBaseline(current, changes, runner);
    const baselineTrials = runner.finished.length;
    const compared = new Set(firstPass.map(({ subject }) => subject.case));
    const leftOut = project.cases.filter(({ id }) => changes.paired.has(id) && !compared.has(id));
    const minCases = project.config.gates.regression?.cases ?? DEFAULT_REGRESSION_CASES;
    const partial = new Set(leftOut.flatMap(groupsOf));
    const decision = await decide(firstPass, { minCases, partial }, runner);
    const servedBy = {
      before: servedModels(runner.finishedOn('baseline'), changes.baseline.servedBy),
      after: servedModels([...current, ...runner.finishedOn('current')]),
    };
    const jobs = runner.finished;
    const tried = { firstPass, decision, servedBy, trials: trialsIn(jobs), baselineTrials };
    return { comparison: await summarise(changes, project, tried), jobs };
  });
}

/** Only the first step of `compare`. It returns the baseline's trials. */
export function sampleBaselineAlone(
  current: FinishedJob[],
  changes: Changes,
  project: Project,
  own: TrialRunner,
): Promise<Trial[]> {
  return withComparisonRunner(changes, project, own, async (runner) => {
    await sampleBaseline(current, changes, runner);
    return trialsIn(runner.finished);
  });
}

/** With no model, there are only the edits to show. */
export async function compareFiles(changes: Changes, project: Project): Promise<Comparison> {
  const none = async (): Promise<Trial[]> => [];
  const decision = await decide([], { minCases: 1 }, { edits: [], before: none, after: none });
  const servedBy = { before: [], after: [] };
  return summarise(changes, project, { firstPass: [], decision, servedBy, trials: [], baselineTrials: 0 });
}

async function withComparisonRunner<Result>(
  changes: Changes,
  project: Project,
  own: TrialRunner,
  work: (runner: ModelComparisonRunner) => Promise<Result>,
): Promise<Result> {
  const { config, skills, kind, model = own.model } = changes.baseline;
  const context = await baselineContext(changes, project, own.context);
  const runnerFor = (tested: ModelConfig, within: TrialContext): TrialRunner =>
    new TrialRunner(tested, within, own.recorders, { ...own.options, isForComparison: true });
  try {
    own.recorders.borrow(model, config.recordings);
    const owners = kind === 'config' ? skills : project.skills;
    const baseline = { runner: runnerFor(model, context), owners };
    const current = { runner: runnerFor(own.model, own.context), owners: project.skills };
    return await work(new ModelComparisonRunner(changes, { baseline, current }));
  } finally {
    if (context !== own.context) await context.code.close();
  }
}

async function baselineContext(
  { baseline, settings }: Changes,
  project: Project,
  own: TrialContext,
): Promise<TrialContext> {
  const { config, model, skills, kind } = baseline;
  if (kind !== 'config' && settings.length === 0) return own;
  const other = { ...project, config, model, ...(kind === 'config' && { skills, cases: [] }) };
  return { ...(await createContext(other, own.host, own.code.offline)), audit: own.audit };
}

/** Tries on the baseline whatever was tried on the current side, unless a saved run already has. */
async function sampleBaseline(
  current: FinishedJob[],
  { paired, baseline }: Changes,
  runner: ModelComparisonRunner,
): Promise<FirstPass[]> {
  const keyOf = ({ stage, case: id, fault }: Trial): string =>
    JSON.stringify([stage, id, fault?.kind, fault?.skill, fault?.call, fault?.lasting]);
  const known = groupBy(
    baseline.trials.filter(({ status }) => status !== 'error'),
    keyOf,
  );
  const comparable = current.filter(({ trial }) => paired.has(trial.case));
  const firstPass = [...groupBy(comparable, ({ trial }) => keyOf(trial))].map(([key, own]): FirstPass => {
    const { job } = own[0];
    const { stage, fault, testCase } = job;
    const groups = fault ? [fault.skill] : groupsOf(testCase);
    const subject: TrialSubject = { case: testCase.id, stage, fault, groups, critical: testCase.critical };
    runner.jobs.set(subject, job);
    return { subject, before: known.get(key) ?? [], after: own.map(({ trial }) => trial) };
  });

  const requests = firstPass
    .filter(({ before }) => before.length === 0)
    .flatMap(({ subject, before, after }) => after.map(({ sample = 0 }) => ({ subject, sample, before })));
  const trials = await runner.before(requests);
  for (const [index, { before }] of requests.entries()) before.push(trials[index] as Trial);
  return firstPass;
}
