import type { ModelConfig } from '../config/model-config.ts';
import type { Mode } from '../model/recorder.ts';
import { Recordings } from '../model/recordings.ts';
import type { Case } from '../suite/case.ts';
import type { StageContext } from './context.ts';
import { type FaultsStage, runFaultsStage } from './faults-stage.ts';
import { findStaleKeys } from './prune.ts';
import type { Run, Trial, Usage } from './record.ts';
import { modelJobs, Sampler, type Sampling } from './sampler.ts';

export interface SamplingOptions {
  mode: Mode;
  repeat: number;
  concurrency?: number;
  prune?: boolean;
  onProgress?: Sampling['onProgress'];
}

export interface Sampled extends Pick<Run, 'pruned'> {
  trials: Trial[];
  usage: Usage;
  servedBy: string[];
  answered: boolean;
}

/** The model and faults stages, with their recordings opened before them and saved, or pruned, after them. */
export async function sampleModel(
  model: ModelConfig,
  cases: Case[],
  faults: FaultsStage | undefined,
  options: SamplingOptions,
  context: StageContext,
): Promise<Sampled> {
  const { mode, repeat, concurrency = model.concurrency, onProgress, prune } = options;
  const recordings = new Recordings(context.config.recordings, model.name);
  const samples = Array.from({ length: repeat }, (_item, sample) => sample);
  const sampling: Sampling = { model, recordings, mode, concurrency, onProgress };
  try {
    const sampler = new Sampler(sampling, context);
    const modelTrials = await sampler.hold('model', modelJobs(cases, samples));
    const faultTrials = faults ? await runFaultsStage(cases, modelTrials, faults, sampler) : [];
    const trials = [...(faults?.besideModelStage === false ? [] : modelTrials), ...faultTrials];
    const { meter, servedBy, answered } = sampler;
    const sampled = { trials, usage: meter.usage, servedBy: [...servedBy].sort(), answered };
    if (!prune) return sampled;

    const stale = await findStaleKeys(trials, cases, faults, sampling, context);
    if (context.host.interrupt.aborted || trials.some(({ status }) => status === 'error')) {
      return { ...sampled, pruned: { refused: 'some trials could not be run' } };
    }
    const done = recordings.close(stale);
    return {
      ...sampled,
      pruned: done ? { removed: stale.size } : { refused: 'another run is writing the recordings' },
    };
  } finally {
    if (mode !== 'replay') recordings.close();
  }
}
