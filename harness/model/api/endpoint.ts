import type { Environment } from '../../base/secrets.ts';
import { TrialError } from '../../base/trial-error.ts';
import type { Api, ModelConfig } from '../../config/model-config.ts';

export interface Endpoint {
  /** Absent for the provider's own address, which leaves an Anthropic profile free to name another. */
  baseUrl?: string;
  apiKey?: string;
  /** The variables that the SDK may read, for the organisation and other headers. */
  sdkEnv: Environment;
  /** The error to give unless the SDK finds another credential. */
  missingKey?: TrialError;
}

interface Provider {
  address: string;
  addressVariable: string;
  keyVariable: string;
  /** Read when `keyVariable` is not set. */
  tokenVariable?: string;
}

const OPENAI: Provider = {
  address: 'https://api.openai.com/v1',
  addressVariable: 'OPENAI_BASE_URL',
  keyVariable: 'OPENAI_API_KEY',
};
const ANTHROPIC: Provider = {
  address: 'https://api.anthropic.com',
  addressVariable: 'ANTHROPIC_BASE_URL',
  keyVariable: 'ANTHROPIC_API_KEY',
  tokenVariable: 'ANTHROPIC_AUTH_TOKEN',
};

export function providerOf(api: Api = 'chat'): Provider {
  return api === 'anthropic' ? ANTHROPIC : OPENAI;
}

export function addressOf({ api, baseUrl }: Pick<ModelConfig, 'api' | 'baseUrl'>, env: Environment): string {
  const { address, addressVariable } = providerOf(api);
  return baseUrl ?? (env[addressVariable]?.trim() || address);
}

/** A `baseUrl` in the config gets nothing from the environment but the key that `apiKeyEnv` names. */
export function endpointOf(config: ModelConfig, env: Environment): Endpoint {
  const { api, baseUrl, apiKeyEnv, hasNoAddress } = config;
  if (hasNoAddress) {
    throw new TrialError(
      `there is no recording for the baseline, and the config has no address for its "api: ${api}"`,
      'Compare with a config file that names its model, or accept a new baseline.',
    );
  }
  const provider = providerOf(api);
  const isSet = (name?: string): boolean => Boolean(name && env[name]?.trim());
  const mayUseToken = baseUrl === undefined && apiKeyEnv === undefined;
  const keyName = [keyNameOf(config), mayUseToken ? provider.tokenVariable : undefined].find(isSet);
  const apiKey = keyName && env[keyName]?.trim();
  const address = addressOf(config, env);
  if (!apiKey && apiKeyEnv !== undefined) throw keyNotSet(apiKeyEnv);
  if (apiKey && !/^[\x21-\x7e]+$/.test(apiKey)) {
    throw new TrialError(`${keyName} holds spaces or other characters that no key has`, 'Set the key again.');
  }
  if (!isWebAddress(address))
    throw new TrialError(`${provider.addressVariable} is not an http or https address`, 'Set it again.');
  if (baseUrl !== undefined) return { baseUrl, apiKey, sdkEnv: {} };
  if (address !== provider.address) return { baseUrl: address, apiKey, sdkEnv: env };
  return { apiKey, sdkEnv: env, missingKey: apiKey ? undefined : keyNotSet(provider.keyVariable) };
}

function keyNotSet(keyName: string): TrialError {
  // A value that is not in the style of a variable's name may be a pasted key.
  const name = /^[A-Z0-9_]+$/.test(keyName) ? keyName : 'the variable that apiKeyEnv names';
  return new TrialError(`there is no recording, and ${name} is not set`, 'Set the key, then run again.');
}

/** The variable in which the key is expected, if the model needs one. */
export function keyNameOf({ api, baseUrl, apiKeyEnv }: ModelConfig): string | undefined {
  return apiKeyEnv ?? (baseUrl === undefined ? providerOf(api).keyVariable : undefined);
}

export function isWebAddress(address: string): boolean {
  return /^https?:/i.test(address) && URL.canParse(address);
}

export function isOnThisMachine(address: string): boolean {
  return /^https?:\/\/(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)/i.test(address);
}
