import type { Changes } from '../compare/changes.ts';
import type { Held } from '../compare/compare.ts';
import type { ModelConfig } from '../config/model-config.ts';
import type { Mode } from '../model/recording/recorder.ts';
import { RecorderPool } from '../model/recording/recorder-pool.ts';
import type { Project } from '../project/project.ts';
import type { Run, Trial } from '../record/run.ts';
import { type FaultsStage, faultJobs, lostBases } from '../stage/faults.ts';
import type { Case } from '../suite/case.ts';
import type { TrialContext } from '../trial/context.ts';
import { refuseUnjudgedRubrics } from '../trial/judge.ts';
import { modelJobs, type Sampling, type TrialJob, TrialRunner } from '../trial/runner.ts';
import { refuseMissingSkills } from '../trial/trial-result.ts';
import { estimate } from './estimate.ts';
import { findStaleKeys, keysOf } from './prune.ts';
import { runs, type Scope } from './scope.ts';

export interface SamplingOptions extends Pick<Sampling, 'concurrency' | 'onProgress'> {
  mode: Mode;
  repeat: number;
  prune?: boolean;
  dryRun?: boolean;
  /** US dollars. */
  maxCost?: number;
}

/** What there is to sample. */
export interface Agenda {
  project: Project;
  cases: Case[];
  faults?: FaultsStage;
  changes?: Changes;
}

export interface Sampled extends Pick<Run, 'trials' | 'usage' | 'pruned' | 'comparison' | 'remaining'> {
  servedBy: string[];
  answered: boolean;
}

/** Lets `work` sample the context's model, with the recordings opened before it and saved after it. */
export async function withSampler<Result>(
  { mode, dryRun, maxCost, concurrency, onProgress }: Omit<SamplingOptions, 'repeat'>,
  context: TrialContext,
  work: (sampler: TrialRunner) => Promise<Result>,
): Promise<Result> {
  const { model, recordings } = context.config;
  const studio = new RecorderPool(
    { model: model as ModelConfig, folder: recordings, mode, dryRun, maxCost },
    context.host,
  );
  try {
    return await work(new TrialRunner({ studio, concurrency, onProgress }, context));
  } finally {
    studio.close();
  }
}

export async function holdAll(jobs: TrialJob[], sampler: TrialRunner): Promise<Held[]> {
  return (await sampler.run(jobs)).map((trial, index) => ({ job: jobs[index] as TrialJob, trial }));
}

/** Undefined when neither the model stage nor the faults stage runs. */
export function agendaOf(
  project: Project,
  scope: Scope,
  { seed }: { seed: number },
  context: TrialContext,
): Agenda | undefined {
  const { config } = project;
  const { cases, changes } = scope;
  const besideModelStage = runs(scope, 'model');
  if (!besideModelStage && !runs(scope, 'faults')) return undefined;
  if (besideModelStage) refuseUnjudgedRubrics(cases, config);
  // The scripted stage lists every such case. Without it they would be mere errors, which a gate can outweigh.
  if (!runs(scope, 'scripted')) refuseMissingSkills(cases, context);
  const faults =
    runs(scope, 'faults') && config.faults ? { config: config.faults, seed, besideModelStage } : undefined;
  return { project, cases, faults, changes };
}

/** The model and faults stages. `held` are the trials that a comparison can use. */
export async function holdFirstPass(
  { cases, faults, changes }: Agenda,
  repeat: number,
  sampler: TrialRunner,
): Promise<{ held: Held[]; trials: Trial[]; plannedFaults: number }> {
  // Before anything is spent, in case a limit cannot be kept on the other side.
  await sampler.sampling.studio.meter.learnPrices([
    changes?.baseline.config.model,
    changes?.baseline.config.agent.router.model,
  ]);
  const samples = Array.from({ length: repeat }, (_item, sample) => sample);
  const ofModel = await holdAll(modelJobs(cases, samples), sampler);
  const modelTrials = ofModel.map(({ trial }) => trial);
  const ofFaults = faults ? await holdAll(faultJobs(cases, modelTrials, faults), sampler) : [];
  const reportsModel = faults?.besideModelStage ?? true;
  const held = reportsModel ? [...ofModel, ...ofFaults] : ofFaults;
  const trials = [...held.map(({ trial }) => trial), ...(reportsModel ? [] : lostBases(cases, modelTrials))];
  return { held, trials, plannedFaults: ofFaults.length };
}

/** The first pass, the comparison, and pruning. */
export async function sampleModel(
  agenda: Agenda,
  { repeat, prune }: SamplingOptions,
  sampler: TrialRunner,
): Promise<Sampled> {
  const { project, cases, faults, changes } = agenda;
  const { studio } = sampler.sampling;
  const { held, trials, plannedFaults } = await holdFirstPass(agenda, repeat, sampler);
  const comparison =
    changes && (await (await import('../compare/compare.ts')).compare(held, changes, project, sampler));

  const isWhole = [...trials, ...(comparison?.errors ?? [])].every(({ status }) => status !== 'error');
  const outlook = { faults, plannedFaults, isCompared: Boolean(changes?.edits.length) };
  const sampled: Sampled = {
    trials,
    comparison,
    remaining: studio.missed.length > 0 ? await estimate(studio.missed, outlook) : undefined,
    usage: studio.meter.usage,
    servedBy: [...sampler.servedBy].sort(),
    answered: sampler.answered,
  };
  if (!prune) return sampled;
  if (!isWhole) return { ...sampled, pruned: { refused: 'some trials could not be run' } };

  const stale = await findStaleKeys(keysOf(sampled), cases, faults, sampler);
  if (sampler.context.host.interrupt.aborted)
    return { ...sampled, pruned: { refused: 'the run was interrupted' } };
  const done = studio.recordings.close(stale);
  return {
    ...sampled,
    pruned: done ? { removed: stale.size } : { refused: 'another run is writing the recordings' },
  };
}
