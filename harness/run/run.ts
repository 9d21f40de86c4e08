import type { Host } from '../base/host.ts';
import { InputError } from '../base/input-error.ts';
import { setupOf } from '../compare/baseline/setup.ts';
import { noUsage } from '../model/cost/usage.ts';
import type { Project } from '../project/project.ts';
import { perCaseOf } from '../record/case-cost.ts';
import { confusionOf, summariseSkills } from '../record/confusion.ts';
import { countErrors, metricsOf } from '../record/metrics.ts';
import { RUN_FORMAT, type Run } from '../record/run.ts';
import { verdictOf } from '../record/verdict.ts';
import { findUnexercised, runGoldenStage } from '../stage/golden.ts';
import { runScriptedStage } from '../stage/scripted.ts';
import { runTokensStage } from '../stage/tokens.ts';
import { allSkills } from '../suite/case.ts';
import { type TrialContext, withContext } from '../trial/context.ts';
import { decideGates } from './gates.ts';
import { summariseHonesty } from './honesty-summary.ts';
import { summariseRouter } from './router-summary.ts';
import { agendaOf, type SamplingOptions, sampleModel, withSampler } from './sample-model.ts';
import { runs, type Scope, type ScopeOptions, scopeOf, selectionOf } from './scope.ts';

export type RunSettings = ScopeOptions & SamplingOptions & { seed: number };

/** Runs the stages, then summarises and gates them. */
export async function runProject(project: Project, options: RunSettings, host: Host): Promise<Run> {
  const { prune, dryRun, alone } = options;
  const scope = await scopeOf(project, options, host);
  if (prune && (scope.partial || dryRun || !project.config.model)) {
    throw new InputError(
      '--prune needs a whole run with a model',
      'Set a model, and drop --grep, --only, --changed and --dry-run.',
    );
  }
  if (dryRun && !project.config.model)
    throw new InputError('--dry-run needs a model', 'Set "model" in the config.');
  return withContext(project, host, options, async (context) => {
    const run = await runStages(project, scope, options, context);
    // A check of the definitions alone must not replace the log of the last real run.
    if (!alone && !dryRun) context.audit.save();
    return run;
  });
}

async function runStages(
  project: Project,
  scope: Scope,
  options: RunSettings,
  context: TrialContext,
): Promise<Run> {
  const started = new Date();
  const { config, skills, cases: allCases } = project;
  const { cases, partial, changes } = scope;
  const { mode, repeat, seed } = options;
  const agenda = agendaOf(project, scope, options, context);
  const model = agenda && config.model;

  // Imported on demand: fast-check is slow to load.
  const lint =
    runs(scope, 'lint') && config.lint
      ? (await import('../stage/lint.ts')).runLintStage(
          scope.skills,
          project,
          config.lint,
          context.host.env,
          changes?.baseline.skills,
        )
      : [];
  const golden = runs(scope, 'golden') ? await runGoldenStage(scope.golden, context) : [];
  const scripted = runs(scope, 'scripted') ? await runScriptedStage(cases, context) : [];
  const fuzz =
    runs(scope, 'fuzz') && config.fuzz
      ? await (await import('../stage/fuzz.ts')).runFuzzStage(
          scope.skills,
          { config: config.fuzz, seed, library: skills },
          context,
        )
      : [];
  const sampled =
    agenda && (await withSampler(options, context, (sampler) => sampleModel(agenda, options, sampler)));
  const lacksModel = scope.stages.some(({ status }) => status === 'no model');
  const comparison =
    changes && lacksModel
      ? await (await import('../compare/compare.ts')).compareFiles(changes, project)
      : sampled?.comparison;
  const trials = [...lint, ...golden, ...scripted, ...fuzz, ...(sampled?.trials ?? [])];
  const modelTrials = trials.filter(({ stage }) => stage === 'model');
  const honesty = summariseHonesty(trials);

  const counted = runs(scope, 'tokens')
    ? await runTokensStage(
        project,
        options.grep === undefined ? allSkills(skills, allCases) : scope.skills,
        modelTrials,
        changes?.baseline,
      )
    : undefined;
  const stages = scope.stages.map((stage): Run['stages'][number] =>
    stage.status === 'ran' && stage.name !== 'tokens' && !trials.some((trial) => trial.stage === stage.name)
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
    comparison,
    servers: project.servers,
    tokens: counted?.library,
    baseline: config.baseline ? 'given' : options.baseline === false ? 'left out' : 'none',
    selector: options.changed ? '--changed' : '--grep',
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
    selection: partial ? selectionOf(options) : undefined,
    startedAt: started.toISOString(),
    seconds: (Date.now() - started.getTime()) / 1000,
    model: model && { name: model.name, api: model.api, mode, repeat, servedBy: sampled?.servedBy ?? [] },
    judge: model && config.judge && { name: config.judge.name, settles: config.judge.settles },
    servers: project.servers.length > 0 ? project.servers : undefined,
    seed,
    errored: countErrors(sampled?.trials ?? []),
    cases: { total: allCases.length, selected: cases.length },
    stages,
    gates,
    metrics: { ...metricsOf(modelTrials), fabrication: honesty?.rate },
    honesty,
    router,
    usage: sampled?.usage ?? noUsage(),
    perCase: perCaseOf(modelTrials),
    tokens: counted?.library,
    remaining: sampled?.remaining,
    pruned: sampled?.pruned,
    comparison,
    setup: setupOf(project, trials),
    unexercised:
      runs(scope, 'golden') && options.grep === undefined ? findUnexercised(skills, context) : undefined,
    skills: summariseSkills(skills, allCases, confusion).map((skill) => ({
      ...skill,
      ...counted?.skills.get(skill.name),
      ...context.audit.summaryOf(skill.name),
    })),
    confusion,
    trials,
  };
}
