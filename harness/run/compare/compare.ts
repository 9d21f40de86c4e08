import { DEFAULT_REGRESSION_CASES } from '../../config/gates-config.ts';
import { groupBy } from '../../config/lists.ts';
import { createContext, type StageContext } from '../context.ts';
import type { Project } from '../project.ts';
import type { Trial } from '../record.ts';
import { type Job, Sampler } from '../sampler.ts';
import { type Changes, groupsOf } from './changes.ts';
import type { Comparison } from './comparison.ts';
import { decide, type FirstPass } from './decide.ts';
import type { Probe } from './flip.ts';
import { ModelLab } from './model-lab.ts';
import { summarise } from './summary.ts';

/** A trial of the current side, and how to hold it again. */
export interface Held {
  job: Job;
  trial: Trial;
}

/** Sets the trials that `sampler` has held beside the baseline's, and confirms what differs. */
export function compare(
  held: Held[],
  changes: Changes,
  project: Project,
  sampler: Sampler,
): Promise<Comparison> {
  return withLab(changes, project, sampler, async (lab, samplers) => {
    const { firstPass, spent } = await sampleBaseline(held, changes, lab);
    const compared = new Set(firstPass.map(({ probe }) => probe.case));
    const leftOut = project.cases.filter(({ id }) => changes.paired.has(id) && !compared.has(id));
    const minCases = project.config.gates.regression?.cases ?? DEFAULT_REGRESSION_CASES;
    const decision = await decide(firstPass, { minCases, partial: new Set(leftOut.flatMap(groupsOf)) }, lab);
    const servedBy = {
      before: [...new Set([...changes.baseline.servedBy, ...samplers.before.servedBy])].sort(),
      after: [...new Set([...sampler.servedBy, ...samplers.after.servedBy])].sort(),
    };
    const { errors, keys } = lab;
    const tried = { firstPass, decision, servedBy, errors, recordings: [...keys], baselineTrials: spent };
    return summarise(changes, project, tried);
  });
}

/** The first step of `compare`. It returns the trials that could not be run. */
export function sampleBaselineAlone(
  held: Held[],
  changes: Changes,
  project: Project,
  sampler: Sampler,
): Promise<Trial[]> {
  return withLab(changes, project, sampler, async (lab) => {
    await sampleBaseline(held, changes, lab);
    return lab.errors;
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

async function withLab<Result>(
  changes: Changes,
  project: Project,
  sampler: Sampler,
  work: (lab: ModelLab, samplers: Record<'before' | 'after', Sampler>) => Promise<Result>,
): Promise<Result> {
  const { baseline } = changes;
  const aside = { ...sampler.sampling, isAside: true };
  const context = await baselineContext(changes, project, sampler.context);
  try {
    const { model, recordings } = baseline.config;
    if (model) aside.studio.borrow(model, recordings);
    const samplers = { before: new Sampler(aside, context), after: new Sampler(aside, sampler.context) };
    const lab = new ModelLab(
      changes,
      { sampler: samplers.before, owners: baseline.kind === 'config' ? baseline.skills : project.skills },
      { sampler: samplers.after, owners: project.skills },
    );
    return await work(lab, samplers);
  } finally {
    if (context.code !== sampler.context.code) await context.code.close();
  }
}

async function baselineContext(
  { baseline, settings }: Changes,
  project: Project,
  own: StageContext,
): Promise<StageContext> {
  if (baseline.kind !== 'config' && settings.length === 0) return own;
  const { config, skills } = baseline;
  const other = baseline.kind === 'config' ? { config, skills, cases: [] } : { ...project, config };
  return { ...(await createContext(other, own.host, own.code.offline)), audit: own.audit };
}

/** Tries on the baseline whatever was tried on the current side, unless a saved run already has. */
async function sampleBaseline(
  held: Held[],
  { paired, baseline }: Changes,
  lab: ModelLab,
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
    const probe: Probe = { case: testCase.id, stage, fault, groups, critical: testCase.critical };
    lab.jobs.set(probe, job);
    return { probe, before: known.get(key) ?? [], after: own.map(({ trial }) => trial) };
  });

  const draws = firstPass
    .filter(({ before }) => before.length === 0)
    .flatMap(({ probe, before, after }) => after.map(({ sample = 0 }) => ({ probe, sample, before })));
  const trials = await lab.before(draws);
  for (const [index, { before }] of draws.entries()) before.push(trials[index] as Trial);
  return { firstPass, spent: draws.length };
}
