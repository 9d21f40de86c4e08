import type { Host } from '../base/host.ts';
import { clip } from '../base/json.ts';
import { TrialError } from '../base/trial-error.ts';
import type { ModelConfig } from '../config/model-config.ts';
import { attemptFor } from './api/attempt.ts';
import type { Model, ModelRequest, Reply } from './model.ts';
import { withRetries } from './retry.ts';

/** The configured model. Its key is read only when a recording is missing. */
export function liveModel(
  config: ModelConfig,
  { env, redact, interrupt }: Host,
  onFailure: () => void,
): Model {
  let connection: Promise<Model> | undefined;
  async function connect(): Promise<Model> {
    return withRetries(await attemptFor(config, { env, interrupt }), {
      retries: config.retries,
      interrupt,
      onFailure,
    });
  }

  return {
    async reply(request: ModelRequest): Promise<Reply> {
      connection ??= connect();
      try {
        return redact(await (await connection).reply(request));
      } catch (error) {
        if (!(error instanceof TrialError)) throw error;
        // Clipped only now: a key that was cut in two could no longer be found.
        throw new TrialError(clip(redact(error.message), 400), error.nextStep);
      }
    },
  };
}
