import type { Environment } from '../base/secrets.ts';
import type { ModelConfig } from '../config/model-config.ts';
import { addressOf } from '../model/api/endpoint.ts';

export type Target = 'OpenAI' | 'Azure' | 'Anthropic' | 'Gemini';

const HOSTS: [RegExp, Target][] = [
  [/^api\.openai\.com$/, 'OpenAI'],
  [/\.azure\.com$/, 'Azure'],
  [/^api\.anthropic\.com$/, 'Anthropic'],
  [/\.googleapis\.com$/, 'Gemini'],
];

/** Undefined for any other server, whose limits are its own. */
export function targetOf(model: ModelConfig | undefined, env: Environment): Target | undefined {
  const address = model && addressOf(model, env);
  const host = address && URL.canParse(address) ? new URL(address).hostname : '';
  const target = HOSTS.find(([pattern]) => pattern.test(host))?.[1];
  // Azure also serves Anthropic's models, under Anthropic's rules.
  return target === 'Azure' && model?.api === 'anthropic' ? 'Anthropic' : target;
}
