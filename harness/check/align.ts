import { joined } from '../base/lists.ts';
import { Assignment } from '../schema/assignment.ts';
import { mismatches } from '../schema/matcher.ts';
import type { Problem } from '../schema/problem.ts';
import { type ExpectedCall, type Route, withItem } from '../suite/flow.ts';
import type { Call, Trace } from '../trace/trace.ts';
import { resultsBefore } from '../trace/trace.ts';

/** How the calls of a turn pair up with the expected calls of one route. */
export interface Alignment {
  route: Route;
  pairs: Map<ExpectedCall, Call>;
  missing: ExpectedCall[];
  /** Calls that pair with nothing, retries aside. */
  unpaired: Call[];
  /** Calls that repeat a paired one after it failed. They are no routing mistake. */
  retries: Map<Call, ExpectedCall>;
  /** The skills were called in order, arguments aside, as far as they were called. */
  skillsInOrder: boolean;
  /** Every expected call was made in order, with matching arguments. */
  satisfied: boolean;
}

type Fits = (expected: ExpectedCall, call: Call) => boolean;

export function argumentProblems(expected: ExpectedCall, call: Call, trace: Trace): Problem[] {
  return mismatches(expected.arguments, call.arguments, withItem(resultsBefore(trace, call.reply), expected));
}

export function align(route: Route, calls: Call[], trace: Trace): Alignment {
  const sameSkill: Fits = (expected, call) =>
    expected.skill === call.skill && call.rejected !== 'unknown-skill';
  const sameCall: Fits = (expected, call) =>
    sameSkill(expected, call) && argumentProblems(expected, call, trace).length === 0;

  // A call that depends on a result was a guess if it came before that result.
  const afterItsInput =
    (fits: Fits): Fits =>
    (expected, call) =>
      fits(expected, call) &&
      (!expected.after || resultsBefore(trace, call.reply)(expected.after).length > 0);

  const wanted = joined(route);
  const inOrder = pairInOrder(route, calls, afterItsInput(sameCall));
  const satisfied = inOrder.size === wanted.length;
  const pairs = satisfied ? inOrder : pairInAnyOrder(wanted, calls, sameCall, sameSkill, trace);

  const paired = new Set(pairs.values());
  const retries = new Map<Call, ExpectedCall>();
  for (const call of calls.filter((one) => !paired.has(one))) {
    const retried = [...pairs].filter(
      ([expected, first]) => sameSkill(expected, call) && isRetry(first, call, calls),
    );
    const [expected] = retried.find(([one]) => sameCall(one, call)) ?? retried[0] ?? [];
    if (expected) retries.set(call, expected);
  }
  return {
    route,
    pairs,
    missing: wanted.filter((expected) => !pairs.has(expected)),
    unpaired: calls.filter((call) => !paired.has(call) && !retries.has(call)),
    retries,
    skillsInOrder: satisfied || pairInOrder(route, calls, afterItsInput(sameSkill)).size === pairs.size,
    satisfied,
  };
}

/** Completes each step as early as possible, which leaves the most calls for the later ones. */
function pairInOrder(route: Route, calls: Call[], fits: Fits): Map<ExpectedCall, Call> {
  const steps = route.map((step) => new Assignment(step, fits));
  for (const call of calls) steps.find((step) => !step.complete)?.offer(call);
  const pairs = new Map<ExpectedCall, Call>();
  for (const step of steps) for (const [expected, call] of step.pairs) pairs.set(expected, call);
  return pairs;
}

/** Pairs as many fully matching calls as possible, then each of the rest with the most similar call to its skill. */
function pairInAnyOrder(
  wanted: ExpectedCall[],
  calls: Call[],
  sameCall: Fits,
  sameSkill: Fits,
  trace: Trace,
): Map<ExpectedCall, Call> {
  const assignment = new Assignment(wanted, sameCall);
  const free = calls.filter((call) => !assignment.offer(call));
  const { pairs } = assignment;
  for (const expected of wanted.filter((one) => !pairs.has(one))) {
    const distance = (call: Call): number => argumentProblems(expected, call, trace).length;
    const [nearest] = free
      .filter((call) => sameSkill(expected, call))
      .sort((a, b) => distance(a) - distance(b));
    if (!nearest) continue;
    pairs.set(expected, nearest);
    free.splice(free.indexOf(nearest), 1);
  }
  return pairs;
}

/** Whether these are two attempts at one call: they are in different replies, and every earlier attempt failed. */
function isRetry(a: Call, b: Call, calls: Call[]): boolean {
  const [first, last] = a.reply < b.reply ? [a, b] : [b, a];
  const attempts = calls.filter(({ skill }) => skill === a.skill);
  const between = attempts.filter(({ reply }) => reply > first.reply && reply < last.reply);
  const besideLast = attempts.filter((call) => call !== a && call !== b && call.reply === last.reply);
  const failedBefore = attempts.filter(({ reply, error }) => reply < last.reply && error);
  const allFailed = [first, ...between].every((call) => call.error);
  return first.reply < last.reply && allFailed && besideLast.length < failedBefore.length;
}
