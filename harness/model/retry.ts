import { setTimeout as sleep } from 'node:timers/promises';
import { ApiFailure } from './api-failure.ts';
import { type Model, type ModelRequest, type Reply, TrialError } from './model.ts';

/** One attempt at a request. It fails with an `ApiFailure`. */
export type Attempt = (request: ModelRequest, signal: AbortSignal) => Promise<Reply>;

export interface RetryOptions {
  retries: number;
  timeoutSeconds: number;
  /** Ends every request. Its reason is a `TrialError`. */
  interrupt: AbortSignal;
  onFailure(): void;
}

const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 8000;
const MAX_RETRY_AFTER_MS = 120_000;
const RETRIES_IF_NEVER_REACHED = 2;
/** Requests given up on with no success between them, after which the server counts as down. */
const GIVE_UPS_UNTIL_STOP = 5;

/** Retries what may pass, and stops the whole run on what cannot. */
export function withRetries(
  attempt: Attempt,
  { retries, timeoutSeconds, interrupt, onFailure }: RetryOptions,
): Model {
  const inFlight = new Set<AbortController>();
  let reached = false;
  let giveUps = 0;
  // A rate limit applies to the account, so one retry-after holds back every request.
  let pausedUntil = 0;

  interrupt.addEventListener('abort', () => {
    for (const controller of inFlight) controller.abort();
  });
  // Requests that are already on their way may still be answered, and are paid for, so they go on.
  const halt = new AbortController();
  const stopped = (): unknown => interrupt.reason ?? halt.signal.reason;

  async function wait(until: number): Promise<void> {
    while (!stopped() && Date.now() < Math.max(until, pausedUntil)) {
      await sleep(Math.min(100, Math.max(until, pausedUntil) - Date.now()));
    }
    if (stopped()) throw stopped();
  }

  // The SDK's own timeout ends when the headers arrive, so a stalled body would hang.
  async function timedAttempt(request: ModelRequest): Promise<Reply> {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), timeoutSeconds * 1000);
    inFlight.add(controller);
    try {
      return await attempt(request, controller.signal);
    } catch (error) {
      if (!controller.signal.aborted) throw error;
      throw new ApiFailure(
        'transient',
        `no reply within ${timeoutSeconds} s`,
        'Raise model.timeout, or lower --concurrency.',
      );
    } finally {
      clearTimeout(timer);
      inFlight.delete(controller);
    }
  }

  /** Returns the time of the next attempt, or throws when there should be none. */
  function planRetry(failure: ApiFailure, retriesSoFar: number): number {
    const { kind, message, nextStep, retryAfterMs = 0 } = failure;
    const tooLong = retryAfterMs > MAX_RETRY_AFTER_MS;
    const neverReached = kind === 'unreachable' && !reached;
    const allowed = neverReached ? Math.min(retries, RETRIES_IF_NEVER_REACHED) : retries;
    if (kind !== 'fatal' && kind !== 'request' && !tooLong && retriesSoFar < allowed) {
      pausedUntil = Math.max(pausedUntil, Date.now() + retryAfterMs);
      const backoff =
        Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** retriesSoFar) * (0.5 + Math.random() / 2);
      return failure.retryAfterMs === undefined ? Date.now() + backoff : 0;
    }
    const error = new TrialError(
      tooLong ? `${message} (retry after ${Math.round(retryAfterMs / 1000)} s)` : message,
      nextStep,
    );
    if (kind !== 'request') giveUps++;
    if (kind === 'fatal' || tooLong || neverReached || giveUps >= GIVE_UPS_UNTIL_STOP) halt.abort(error);
    throw error;
  }

  return {
    async reply(request: ModelRequest): Promise<Reply> {
      for (let retriesSoFar = 0, next = 0; ; retriesSoFar++) {
        await wait(next);
        try {
          const reply = await timedAttempt(request);
          [reached, giveUps] = [true, 0];
          return reply;
        } catch (failure) {
          if (interrupt.aborted) throw interrupt.reason;
          if (!(failure instanceof ApiFailure)) throw failure;
          onFailure();
          reached ||= failure.kind !== 'unreachable';
          next = planRetry(failure, retriesSoFar);
        }
      }
    },
  };
}
