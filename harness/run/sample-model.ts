import type { ModelConfig } from '../config/model-config.ts';
import type { Mode } from '../model/recorder.ts';
import { Recordings } from '../model/recordings.ts';
import type { Case } from '../suite/case.ts';
import type { StageContext } from './context.ts';
import { type ModelStage, runModelStage, type Sampling } from './model-stage.ts';
import { findStaleKeys } from './prune.ts';
import type { Run } from './record.ts';

export interface SamplingOptions {
  mode: Mode;
  repeat: number;
  concurrency?: number;
  prune?: boolean;
  onProgress?: Sampling['onProgress'];
}

/** The model stage, with its recordings opened before it and saved, or pruned, after it. */
export async function sampleModel(
  model: ModelConfig,
  cases: Case[],
  options: SamplingOptions,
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
