import { RealCode } from '../agent/real-code.ts';
import type { Host } from '../config/host.ts';
import { InputError } from '../config/input-error.ts';
import type { ModelConfig } from '../config/model-config.ts';
import type { Mode } from '../model/recorder.ts';
import { Recordings } from '../model/recordings.ts';
import type { Case } from '../suite/case.ts';
import { notOffered } from '../suite/read-case.ts';
import { selectCases } from '../suite/select.ts';
import { confusionOf, summariseSkills } from './confusion.ts';
import { decideGates, verdictOf } from './gates.ts';
import { metricsOf } from './metrics.ts';
import { type ModelStage, runModelStage, type Sampling } from './model-stage.ts';
import type { Project } from './project.ts';
import { findStaleKeys } from './prune.ts';
import { RUN_FORMAT, type Run, STAGES, type Stage } from './record.ts';
import { runScriptedStage } from './scripted-stage.ts';
import { missingSkills, type StageContext } from './trial.ts';
import { UsageMeter } from './usage.ts';

export interface RunOptions {
  only?: Stage[];
  grep?: string;
  mode: Mode;
  repeat: number;
  concurrency?: number;
  prune?: boolean;
  onProgress?: Sampling['onProgress'];
}

/** Runs the stages, then summarises and gates them. */
export async function runProject(
  { config, skills, cases }: Project,
  options: RunOptions,
  host: Host,
): Promise<Run> {
  const started = new Date();
  const selected = options.grep === undefined ? cases : selectCases(cases, options.grep);
  const stages = STAGES.map((name): Run['stages'][number] => {
    if (options.only && !options.only.includes(name)) return { name, status: 'left out' };
    return { name, status: name === 'model' && !config.model ? 'no model' : 'ran' };
  });
  const runs = (stage: Stage): boolean =>
    stages.some(({ name, status }) => name === stage && status === 'ran');
  const model = runs('model') ? config.model : undefined;
  if (options.prune && (!model || selected.length < cases.length)) {
    throw new InputError(
      '--prune needs the model stage over every case',
      'Set a model, and drop --grep and --only.',
    );
  }
  if (!runs('scripted')) refuseMissingSkills(selected);

  const allSkills = [...new Set([skills, ...cases.map((one) => one.skills)])].flat();
  const context: StageContext = { config, host, code: new RealCode(config, allSkills, host) };
  try {
    const scripted = runs('scripted') ? await runScriptedStage(selected, context) : [];
    const sampled = model && (await sampleModel(model, selected, options, context));
    const modelTrials = sampled?.trials ?? [];
    const trials = [...scripted, ...modelTrials];
    const gates = decideGates({
      gates: config.gates,
      cases,
      selected,
      stages,
      trials,
      modelDemanded: options.only?.includes('model') ?? false,
      interrupted: host.interrupt.aborted,
    });
    const confusion = confusionOf(modelTrials);
    const { mode, repeat } = options;
    return {
      format: RUN_FORMAT,
      verdict: verdictOf(gates),
      partial: selected.length < cases.length || stages.some(({ status }) => status === 'left out'),
      startedAt: started.toISOString(),
      seconds: (Date.now() - started.getTime()) / 1000,
      model: model && { name: model.name, api: model.api, mode, repeat, servedBy: sampled?.servedBy ?? [] },
      cases: { total: cases.length, selected: selected.length },
      stages,
      gates,
      metrics: metricsOf(modelTrials),
      usage: sampled?.usage ?? new UsageMeter().usage,
      pruned: sampled?.pruned,
      skills: summariseSkills(skills, cases, confusion),
      confusion,
      trials,
    };
  } finally {
    context.code.close();
  }
}

// The scripted stage lists every such case. Without it they would be mere errors, which a gate can outweigh.
function refuseMissingSkills(cases: Case[]): void {
  for (const testCase of cases) {
    const [missing] = missingSkills(testCase);
    missing?.field.fail(...notOffered(missing.skill, testCase.skills));
  }
}

async function sampleModel(
  model: ModelConfig,
  cases: Case[],
  options: RunOptions,
  context: StageContext,
): Promise<ModelStage & Pick<Run, 'pruned'>> {
  const { mode, repeat, concurrency = model.concurrency, onProgress, prune } = options;
  const recordings = new Recordings(context.config.recordings, model.name);
  const samples = Array.from({ length: repeat }, (_item, sample) => sample);
  const sampling: Sampling = { model, recordings, mode, samples, concurrency, onProgress };
  try {
    const stage = await runModelStage(cases, sampling, context);
    if (!prune) return stage;
    const stale = await findStaleKeys(stage.trials, cases, sampling, context);
    if (context.host.interrupt.aborted || stage.trials.some(({ status }) => status === 'error')) {
      return { ...stage, pruned: { refused: 'some trials could not be run' } };
    }
    const done = recordings.close(stale);
    return {
      ...stage,
      pruned: done ? { removed: stale.size } : { refused: 'another run is writing the recordings' },
    };
  } finally {
    if (mode !== 'replay') recordings.close();
  }
}
