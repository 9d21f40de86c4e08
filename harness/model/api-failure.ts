import { own, valueAt } from '../config/json.ts';

/**
 * - `transient`: worth asking again.
 * - `unreachable`: nothing answers at the address.
 * - `request`: this request will always be refused, but others may not be.
 * - `fatal`: every request will be refused.
 */
export type FailureKind = 'transient' | 'unreachable' | 'request' | 'fatal';

export class ApiFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    cause: string,
    readonly nextStep: string,
    readonly retryAfterMs?: number,
  ) {
    super(cause);
  }
}

export const TRY_LATER = 'Run again once the server is well; finished replies are kept.';

const SPENT_QUOTA =
  /insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|usage_limit_exceeded|credit balance is too low/i;

type HeaderReader = { get(name: string): string | null };

/** `error` is the `error` member of the response body. */
export function failureOf(
  status: number,
  error: unknown,
  fallback: string,
  headers?: HeaderReader,
): ApiFailure {
  const message = typeof error === 'string' ? error : (own(error, 'message') ?? fallback);
  const cause = `the server answered ${status}: ${String(message).trim()}`;
  const labels = [
    own(error, 'type'),
    own(error, 'code'),
    valueAt(error, ['details', 'error_code']),
    message,
  ].join();

  if (status === 402 || SPENT_QUOTA.test(labels)) {
    return new ApiFailure('fatal', `the quota is spent; ${cause}`, 'Add credit, then run again.');
  }
  if (status === 401 || status === 403 || labels.includes('invalid_api_key')) {
    return new ApiFailure(
      'fatal',
      `the key was refused; ${cause}`,
      'Check the key, and that apiKeyEnv names it.',
    );
  }
  if (status === 404 || labels.includes('model_not_found')) {
    return new ApiFailure(
      'fatal',
      cause,
      "Check the model's name, and that baseUrl ends in the API root (/v1).",
    );
  }
  if (status >= 300 && status < 400) {
    return new ApiFailure(
      'fatal',
      `the server redirects to ${headers?.get('location')}`,
      'Set baseUrl to the final address.',
    );
  }
  const advice = headers?.get('x-should-retry');
  const transient = advice ? advice === 'true' : [408, 409, 429].includes(status) || status >= 500;
  return transient
    ? new ApiFailure('transient', cause, TRY_LATER, headers && retryAfterMs(headers))
    : new ApiFailure('request', cause, "Check the model's params and the skills' schemas.");
}

function retryAfterMs(headers: HeaderReader): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const readings = [
    Number.parseFloat(headers.get('retry-after-ms') ?? ''),
    Number(after || Number.NaN) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return readings.find(Number.isFinite);
}
