import type { Environment } from '../../base/secrets.ts';
import { TrialError } from '../../base/trial-error.ts';
import type { Api, ModelConfig } from '../../config/model-config.ts';

export interface Endpoint {
  baseUrl: string;
  /** The key, and for a provider's own address the user's other settings, such as the organisation. */
  headers: Record<string, string>;
}

interface Provider {
  address: string;
  addressVariable: string;
  keyVariable: string;
  /** The variables that its SDK turns into headers: one that lists any, and one for each of these. */
  headersVariable: string;
  headerVariables: Record<string, string>;
}

const OPENAI: Provider = {
  address: 'https://api.openai.com/v1',
  addressVariable: 'OPENAI_BASE_URL',
  keyVariable: 'OPENAI_API_KEY',
  headersVariable: 'OPENAI_CUSTOM_HEADERS',
  headerVariables: { 'openai-organization': 'OPENAI_ORG_ID', 'openai-project': 'OPENAI_PROJECT_ID' },
};
const ANTHROPIC: Provider = {
  address: 'https://api.anthropic.com',
  addressVariable: 'ANTHROPIC_BASE_URL',
  keyVariable: 'ANTHROPIC_API_KEY',
  headersVariable: 'ANTHROPIC_CUSTOM_HEADERS',
  headerVariables: {},
};

export function providerOf(api: Api = 'chat'): Provider {
  return api === 'anthropic' ? ANTHROPIC : OPENAI;
}

export function addressOf({ api, baseUrl }: Pick<ModelConfig, 'api' | 'baseUrl'>, env: Environment): string {
  const { address, addressVariable } = providerOf(api);
  return baseUrl ?? (env[addressVariable]?.trim() || address);
}

/** A `baseUrl` in the config gets no key unless `apiKeyEnv` names one. */
export function endpointOf(config: ModelConfig, env: Environment): Endpoint {
  const { api, baseUrl, apiKeyEnv, hasNoAddress } = config;
  if (hasNoAddress) {
    throw new TrialError(
      `there is no recording for the baseline, and the config has no address for its "api: ${api}"`,
      'Compare with a config file that names its model, or accept a new baseline.',
    );
  }
  const provider = providerOf(api);
  const keyName = keyNameOf(config);
  const apiKey = (keyName && env[keyName]?.trim()) || undefined;
  const address = addressOf(config, env);
  if (!apiKey && (apiKeyEnv !== undefined || (baseUrl === undefined && address === provider.address))) {
    // A value that is not in the style of a variable's name may be a pasted key.
    const name = /^[A-Z0-9_]+$/.test(keyName ?? '') ? keyName : 'the variable that apiKeyEnv names';
    throw new TrialError(`there is no recording, and ${name} is not set`, 'Set the key, then run again.');
  }
  if (apiKey && !/^[\x21-\x7e]+$/.test(apiKey)) {
    throw new TrialError(`${keyName} holds spaces or other characters that no key has`, 'Set the key again.');
  }
  if (!isWebAddress(address))
    throw new TrialError(`${provider.addressVariable} is not an http or https address`, 'Set it again.');
  const headers = baseUrl === undefined ? accountHeaders(provider, env) : {};
  if (apiKey) headers.authorization = `Bearer ${apiKey}`;
  return { baseUrl: address.replace(/\/$/, ''), headers };
}

function accountHeaders(
  { headersVariable, headerVariables }: Provider,
  env: Environment,
): Endpoint['headers'] {
  const named = Object.entries(headerVariables).map(([name, variable]) => [name, env[variable]]);
  const listed = Array.from(env[headersVariable]?.matchAll(/^([^:\n]+):(.*)/gm) ?? [], (line) =>
    line.slice(1),
  );
  return Object.fromEntries(
    [...named, ...listed].flatMap(([name = '', value]) =>
      value?.trim() ? [[name.trim().toLowerCase(), value.trim()]] : [],
    ),
  );
}

/** The variable whose value is sent as the key, if one is. */
export function keyNameOf({ api, baseUrl, apiKeyEnv }: ModelConfig): string | undefined {
  return apiKeyEnv ?? (baseUrl === undefined ? providerOf(api).keyVariable : undefined);
}

export function isWebAddress(address: string): boolean {
  return /^https?:/i.test(address) && URL.canParse(address);
}

export function isOnThisMachine(address: string): boolean {
  return /^https?:\/\/(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)/i.test(address);
}
