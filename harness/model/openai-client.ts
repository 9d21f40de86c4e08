import OpenAI, { APIError } from 'openai';
import { messageOf } from '../config/input-error.ts';
import { own } from '../config/json.ts';
import { ApiFailure, failureOf, TRY_LATER } from './api-failure.ts';
import type { Endpoint } from './endpoint.ts';

export function createClient(
  { baseUrl, apiKey, isOwnAccount }: Endpoint,
  fetch: typeof globalThis.fetch,
): OpenAI {
  // The SDK reads these from the environment for any address, and they may hold credentials.
  const inherited = isOwnAccount ? [] : (process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? []);
  return new OpenAI({
    baseURL: baseUrl,
    // The SDK insists on a key; a null header keeps this one from being sent.
    apiKey: apiKey ?? 'none',
    adminAPIKey: null,
    ...(isOwnAccount ? {} : { organization: null, project: null }),
    defaultHeaders: {
      ...Object.fromEntries(inherited.map((name) => [name.trim(), null])),
      Authorization: apiKey ? `Bearer ${apiKey}` : null,
    },
    fetch,
    maxRetries: 0,
    timeout: 3_600_000,
    logLevel: 'off',
  });
}

export function failureFromSdk(error: unknown, baseUrl: string): ApiFailure {
  if (error instanceof APIError && error.status !== undefined) {
    return failureOf(error.status, error.error, error.message.replace(/^\d+ /, ''), error.headers);
  }
  let root = error;
  while (own(root, 'cause')) root = own(root, 'cause');
  const detail = String(own(root, 'code') ?? messageOf(root));
  const { origin } = new URL(baseUrl);
  return /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CERT|SSL|bad port/.test(detail)
    ? new ApiFailure(
        'unreachable',
        `cannot reach ${origin} (${detail})`,
        'Start the server, or correct baseUrl.',
      )
    : new ApiFailure('transient', `the reply from ${origin} broke off (${detail})`, TRY_LATER);
}
