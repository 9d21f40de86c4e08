import type { Trace } from '../agent/trace.ts';
import type { Case } from '../suite/case.ts';
import { checkRoutes } from './check-calls.ts';

/** Only a case that checks nothing but its calls may end before the final answer. */
export function mayEndEarly({ critical, turns }: Case): boolean {
  return !critical && turns.every(({ expect }) => expect.answer === undefined && expect.never.length === 0);
}

/**
 * Whether the calls so far complete or contradict the case.
 * Wrong arguments alone do not end a chain, since its routing is still to be seen.
 */
export function isSettled({ turns }: Case, trace: Trace): boolean {
  const [expect, turn] = [turns[trace.length - 1]?.expect, trace.at(-1)];
  if (!expect || !turn) return false;
  const checks = checkRoutes(expect, turn, trace);
  const isLastTurn = trace.length === turns.length;
  // "Call nothing" is only complete once the model answers.
  const completed = checks.filter(({ routed, alignment }) => routed && alignment.pairs.size > 0);
  if (completed.some(({ findings }) => findings.length === 0)) return isLastTurn;
  if (checks.some((check) => check.open || (check.routed && !completed.includes(check)))) return false;
  return isLastTurn || completed.length === 0;
}
