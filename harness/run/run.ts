import type { Host } from '../config/host.ts';
import { InputError } from '../config/input-error.ts';
import { confusionOf, summariseSkills } from './confusion.ts';
import { createContext, type StageContext } from './context.ts';
import { decideGates, verdictOf } from './gates.ts';
import { findUnexercised, runGoldenStage } from './golden-stage.ts';
import { summariseHonesty } from './honesty-summary.ts';
import { refuseUnjudgedRubrics } from './judge.ts';
import { metricsOf } from './metrics.ts';
import type { Project } from './project.ts';
import { RUN_FORMAT, type Run, type Stage } from './record.ts';
import { summariseRouter } from './router-summary.ts';
import { type SamplingOptions, sampleModel } from './sample-model.ts';
import { type Scope, type ScopeOptions, scopeOf } from './scope.ts';
import { runScriptedStage } from './scripted-stage.ts';
import { missingSkills } from './trial.ts';
import { UsageMeter } from './usage.ts';

export type RunOptions = ScopeOptions & SamplingOptions & { seed: number };

/** Runs the stages, then summarises and gates them. */
export async function runProject(project: Project, options: RunOptions, host: Host): Promise<Run> {
  const scope = scopeOf(project, options);
  if (options.prune && (scope.partial || !project.config.model)) {
    throw new InputError(
      '--prune needs a whole run with a model',
      'Set a model, and drop --grep and --only.',
    );
  }
  const context = await createContext(project, host, options.mode === 'replay');
  try {
    const run = await runStages(project, scope, options, context);
    // A check of the definitions alone must not replace the log of the last real run.
    if (!options.alone) context.audit.save();
    return run;
  } finally {
    context.code.close();
    context.audit.discard();
  }
}

async function runStages(
  project: Project,
  scope: Scope,
  options: RunOptions,
  context: StageContext,
): Promise<Run> {
  const started = new Date();
  const { config, skills, cases: allCases } = project;
  const { cases, partial } = scope;
  const runs = (stage: Stage): boolean =>
    scope.stages.some(({ name, status }) => name === stage && status === 'ran');
  const { mode, repeat, seed } = options;
  const model = runs('model') || runs('faults') ? config.model : undefined;
  if (runs('model')) refuseUnjudgedRubrics(cases, config);
  // The scripted stage lists every such case. Without it they would be mere errors, which a gate can outweigh.
  if (model && !runs('scripted')) {
    for (const { field, problem } of cases.flatMap((one) => missingSkills(one, context)))
      field.fail(...problem);
  }

  // Imported on demand: fast-check is slow to load.
  const lint =
    runs('lint') && config.lint
      ? (await import('./lint-stage.ts')).runLintStage(scope.skills, project, config.lint, context.host.env)
      : [];
  const golden = runs('golden') ? await runGoldenStage(scope.golden, context) : [];
  const scripted = runs('scripted') ? await runScriptedStage(cases, context) : [];
  const fuzz =
    runs('fuzz') && config.fuzz
      ? await (await import('./fuzz-stage.ts')).runFuzzStage(
          scope.skills,
          { config: config.fuzz, seed, library: skills },
          context,
        )
      : [];
  const faults =
    runs('faults') && config.faults
      ? { config: config.faults, seed, besideModelStage: runs('model') }
      : undefined;
  const sampled = model && (await sampleModel(model, cases, faults, options, context));
  const trials = [...lint, ...golden, ...scripted, ...fuzz, ...(sampled?.trials ?? [])];
  const modelTrials = trials.filter(({ stage }) => stage === 'model');
  const honesty = summariseHonesty(trials);

  const stages = scope.stages.map((stage): Run['stages'][number] =>
    stage.status === 'ran' && !trials.some((trial) => trial.stage === stage.name)
      ? { ...stage, status: 'nothing to run' }
      : stage,
  );
  const router = options.alone ? undefined : await summariseRouter(cases, modelTrials, context);
  const gates = decideGates({
    gates: config.gates,
    cases: allCases,
    selected: cases,
    stages,
    trials,
    router,
    alone: options.alone ?? false,
    modelDemanded: options.only?.includes('model') || options.mode === 'live',
    modelAnswered: sampled?.answered ?? false,
    interruption: context.host.interrupt.reason?.message,
  });
  const confusion = confusionOf(modelTrials);
  return {
    format: RUN_FORMAT,
    verdict: verdictOf(gates),
    partial,
    startedAt: started.toISOString(),
    seconds: (Date.now() - started.getTime()) / 1000,
    model: model && { name: model.name, api: model.api, mode, repeat, servedBy: sampled?.servedBy ?? [] },
    judge: model && config.judge && { name: config.judge.name, settles: config.judge.settles },
    seed,
    errored: sampled?.trials.filter(({ status }) => status === 'error').length ?? 0,
    cases: { total: allCases.length, selected: cases.length },
    stages,
    gates,
    metrics: { ...metricsOf(modelTrials), fabrication: honesty?.rate },
    honesty,
    router,
    usage: sampled?.usage ?? new UsageMeter().usage,
    pruned: sampled?.pruned,
    unexercised: runs('golden') && options.grep === undefined ? findUnexercised(skills, context) : undefined,
    skills: summariseSkills(skills, allCases, confusion).map((skill) => ({
      ...skill,
      ...context.audit.summaryOf(skill.name),
    })),
    confusion,
    trials,
  };
}
