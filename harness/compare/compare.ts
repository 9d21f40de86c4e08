import { groupBy } from '../base/lists.ts';
import { DEFAULT_REGRESSION_CASES } from '../config/gates-config.ts';
import type { Project } from '../project/project.ts';
import type { Comparison } from '../record/comparison.ts';
import type { Trial } from '../record/run.ts';
import { createContext, type TrialContext } from '../trial/context.ts';
import { type TrialJob, TrialRunner } from '../trial/runner.ts';
import { type Changes, groupsOf } from './changes.ts';
import { decide, type FirstPass } from './decide.ts';
import type { TrialSubject } from './flip.ts';
import { ModelComparisonRunner } from './model-runner.ts';
import { summarise } from './summary.ts';

/** A trial of the current side, and how to hold it again. */
export interface Held {
  job: TrialJob;
  trial: Trial;
}

/** Sets the trials that `sampler` has held beside the baseline's, and confirms what differs. */
export function compare(
  held: Held[],
  changes: Changes,
  project: Project,
  sampler: TrialRunner,
): Promise<Comparison> {
  return withComparisonRunner(changes, project, sampler, async (runner, samplers) => {
    const { firstPass, spent } = await sampleBaseline(held, changes, runner);
    const compared = new Set(firstPass.map(({ subject }) => subject.case));
    const leftOut = project.cases.filter(({ id }) => changes.paired.has(id) && !compared.has(id));
    const minCases = project.config.gates.regression?.cases ?? DEFAULT_REGRESSION_CASES;
    const decision = await decide(
      firstPass,
      { minCases, partial: new Set(leftOut.flatMap(groupsOf)) },
      runner,
    );
    const servedBy = {
      before: [...new Set([...changes.baseline.servedBy, ...samplers.before.servedBy])].sort(),
      after: [...new Set([...sampler.servedBy, ...samplers.after.servedBy])].sort(),
    };
    const { errors, keys } = runner;
    const tried = { firstPass, decision, servedBy, errors, recordings: [...keys], baselineTrials: spent };
    return summarise(changes, project, tried);
  });
}

/** The first step of `compare`. It returns the trials that could not be run. */
export function sampleBaselineAlone(
  held: Held[],
  changes: Changes,
  project: Project,
  sampler: TrialRunner,
): Promise<Trial[]> {
  return withComparisonRunner(changes, project, sampler, async (runner) => {
    await sampleBaseline(held, changes, runner);
    return runner.errors;
  });
}

/** With no model, there are only the edits to show. */
export async function compareFiles(changes: Changes, project: Project): Promise<Comparison> {
  const none = async (): Promise<Trial[]> => [];
  const decision = await decide([], { minCases: 1 }, { edits: [], before: none, after: none });
  const servedBy = { before: [], after: [] };
  const tried = { firstPass: [], decision, servedBy, errors: [], recordings: [], baselineTrials: 0 };
  return summarise(changes, project, tried);
}

async function withComparisonRunner<Result>(
  changes: Changes,
  project: Project,
  sampler: TrialRunner,
  work: (runner: ModelComparisonRunner, samplers: Record<'before' | 'after', TrialRunner>) => Promise<Result>,
): Promise<Result> {
  const { baseline } = changes;
  const aside = { ...sampler.sampling, isAside: true };
  const context = await baselineContext(changes, project, sampler.context);
  try {
    const { model, recordings } = baseline.config;
    if (model) aside.studio.borrow(model, recordings);
    const samplers = {
      before: new TrialRunner(aside, context),
      after: new TrialRunner(aside, sampler.context),
    };
    const runner = new ModelComparisonRunner(
      changes,
      { sampler: samplers.before, owners: baseline.kind === 'config' ? baseline.skills : project.skills },
      { sampler: samplers.after, owners: project.skills },
    );
    return await work(runner, samplers);
  } finally {
    if (context.code !== sampler.context.code) await context.code.close();
  }
}

async function baselineContext(
  { baseline, settings }: Changes,
  project: Project,
  own: TrialContext,
): Promise<TrialContext> {
  if (baseline.kind !== 'config' && settings.length === 0) return own;
  const { config, skills } = baseline;
  const other = baseline.kind === 'config' ? { config, skills, cases: [] } : { ...project, config };
  return { ...(await createContext(other, own.host, own.code.offline)), audit: own.audit };
}

/** Tries on the baseline whatever was tried on the current side, unless a saved run already has. */
async function sampleBaseline(
  held: Held[],
  { paired, baseline }: Changes,
  runner: ModelComparisonRunner,
): Promise<{ firstPass: FirstPass[]; spent: number }> {
  const keyOf = ({ stage, case: id, fault }: Trial): string =>
    JSON.stringify([stage, id, fault?.kind, fault?.skill, fault?.call, fault?.lasting]);
  const known = groupBy(
    baseline.trials.filter(({ status }) => status !== 'error'),
    keyOf,
  );
  const comparable = held.filter(({ trial }) => paired.has(trial.case));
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
  return { firstPass, spent: requests.length };
}
