import type { Host } from '../base/host.ts';
import { clip } from '../base/json.ts';
import type { Redact } from '../base/secrets.ts';
import { TrialError } from '../base/trial-error.ts';
import type { ModelConfig } from '../config/model-config.ts';
import { attemptFor } from './api/attempt.ts';
import { SentSecrets } from './client/sent-secrets.ts';
import type { Model, ModelRequest, Reply } from './model.ts';
import { withRetries } from './retry.ts';

/** The configured model. Its key is read only when a recording is missing. */
export function liveModel(config: ModelConfig, host: Host, onFailure: () => void): Model {
  const { retries } = config;
  const sent = new SentSecrets();
  const redact: Redact = (value) => sent.redact(host.redact(value));
  let model: Model | undefined;

  return {
    async reply(request: ModelRequest): Promise<Reply> {
      try {
        model ??= withRetries(attemptFor(config, host, sent), {
          retries,
          interrupt: host.interrupt,
          onFailure,
        });
        return redact(await model.reply(request));
      } catch (error) {
        if (!(error instanceof TrialError)) throw error;
        // The message is blanked before it is clipped, since half a key would not be found.
        throw new TrialError(clip(redact(error.message), 400), error.nextStep);
      }
    },
  };
}
