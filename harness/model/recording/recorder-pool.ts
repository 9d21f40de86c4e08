import { cached } from '../../base/cached.ts';
import type { Host } from '../../base/host.ts';
import { canonicalJson } from '../../base/json.ts';
import { TrialError } from '../../base/trial-error.ts';
import type { ModelConfig } from '../../config/model-config.ts';
import type { TrialContext } from '../../trial/context.ts';
import type { TrialJob } from '../../trial/runner.ts';
import { addressOf } from '../api/endpoint.ts';
import { UsageMeter } from '../cost/usage.ts';
import type { Model } from '../model.ts';
import { type Mode, Recorder } from './recorder.ts';
import { Recordings, recordingsFile } from './recordings.ts';

export interface StudioSetup {
  /** The model of the project's own config. */
  model: ModelConfig;
  folder: string;
  mode: Mode;
  /** Nothing is asked or written. */
  dryRun?: boolean;
  maxCost?: number;
}

/** A trial that could not be run. */
export interface Miss {
  job: TrialJob;
  context: TrialContext;
  /** The replies that it did get, and the key of the request at which it stopped. */
  replies: number;
  key?: string;
}

const NOBODY: Model = { reply: () => Promise.reject(new TrialError('this is a dry run', 'Drop --dry-run.')) };

/** The recorders of one command. All its samplers share them, so that no request is paid for twice. */
export class RecorderPool {
  readonly meter: UsageMeter;
  readonly missed: Miss[] = [];
  private readonly recorders = new Map<string, Recorder>();

  constructor(
    private readonly setup: StudioSetup,
    private readonly host: Host,
    private readonly files = new Map<string, Recordings>(),
  ) {
    const spends = setup.mode !== 'replay' && !setup.dryRun;
    this.meter = new UsageMeter(host, spends ? setup.maxCost : undefined);
  }

  get recordings(): Recordings {
    return this.recordingsOf(this.setup.model);
  }

  /** A classifier's and a judge's replies lie in the file of the model that is `tested`. */
  recorderFor(config: ModelConfig, tested: ModelConfig): Recorder {
    const { name, api, params, baseUrl, apiKeyEnv, hasNoAddress = false } = config;
    const identity = canonicalJson([name, api, params, baseUrl, apiKeyEnv, hasNoAddress]);
    return cached(
      this.recorders,
      identity,
      () =>
        new Recorder(
          config,
          this.setup.dryRun ? NOBODY : this.meter.liveModel(config),
          this.recordingsOf(tested),
          this.setup.mode,
          config === tested ? this.addressIfNamesake(config) : undefined,
          this.setup.dryRun,
        ),
    );
  }

  /** Replays what another config has recorded in a folder of its own. */
  borrow(model: ModelConfig, folder: string): void {
    if (folder !== this.setup.folder && !this.addressIfNamesake(model))
      this.recordingsOf(model).borrowFrom(folder);
  }

  /** Over the same recordings, with a meter of its own. */
  replaying(): RecorderPool {
    return new RecorderPool({ ...this.setup, mode: 'replay' }, this.host, this.files);
  }

  close(): void {
    if (this.setup.mode === 'replay' || this.setup.dryRun) return;
    for (const recordings of this.files.values()) recordings.close();
  }

  private recordingsOf({ name }: ModelConfig): Recordings {
    return cached(this.files, name, () => new Recordings(recordingsFile(this.setup.folder, name)));
  }

  // Keys hold no address, so two servers with one model name would replay each other and always agree.
  private addressIfNamesake(other: ModelConfig): string | undefined {
    const { model } = this.setup;
    const address = addressOf(other, this.host.env);
    const isNamesake = other.name === model.name && other.api === model.api;
    return isNamesake && address !== addressOf(model, this.host.env) ? address : undefined;
  }
}
