import { cached } from '../../base/cached.ts';
import { canonicalJson, descend, own, textOf } from '../../base/json.ts';
import { kindOfFailure } from '../../skill/failed-result.ts';
import { type Call, callsOf, isSameCall, type Trace } from '../../trace/trace.ts';
import { isAction, isTopic } from './text/concepts.ts';
import { fold } from './text/language.ts';
import { perCall } from './text/remembered.ts';
import { countShared, coverage, termsIn, wordsOf } from './text/words.ts';

// What calls are for, and whether one makes up for another. Transcripts come without a library, so it goes by names.

const READ_VERB =
  /^(?:get|list|read|search|find|query|fetch|look|check|show|view|count|describe|track|load|browse|calculate|think)/;
const READ_NOUN =
  /(?:status|history|info|detail|lookup|search|list|get|query|stats|balance|check|summary|price|quote|count|log)s?$/;
const ASKS_TO_KNOW =
  /^(?:what|when|where|which|who|why|how|is|are|was|were|do|does|did|has|have|any|show|list|find|check|tell me|give me|screen|scan|look|search|compare|summari[sz]e)\b|多少|什么|哪|怎么样|是否|有没有|了没|^(?!.*(?:能|可以|帮)).*吗|^(?:帮我)?[查看]/;
const MAY_ASK =
  /\?|\b(?:get|need|what|how|check|find|look|read|see|tell me|pull|count|total|calculate|convert|work out|price|status|latest|translate|transcribe|summar\w+|run)\b|[查看算读列找搜]|汇总|统计|总结|识别|告诉我|情况|时间|状态/;
const OFFERS_FALLBACK = /\b(?:if|or|otherwise|else)\b|不行|不上|不了|否则|或|就/;
const CALCULATES = /calc|math|think/i;

export function hasFailed(call: Call): boolean {
  return call.error !== undefined && !call.hidden;
}

export function hasWorked(call: Call): boolean {
  return !call.error && call.source !== undefined;
}

/** Whether it changes something. Where its name does not tell, the user's request does. */
export function isActionCall({ skill }: Pick<Call, 'skill'>, user = ''): boolean {
  const name = fold(skill);
  if (READ_VERB.test(name) || READ_NOUN.test(name)) return false;
  const [first = [], ...rest] = wordsOf(skill);
  const request = fold(user);
  if (first.some(isAction)) return true;
  if (ASKS_TO_KNOW.test(request)) return false;
  const isOrder = request !== '' && !MAY_ASK.test(request) && ![...first, ...rest.flat()].some(isTopic);
  return isOrder || [...rest, ...wordsOf(user)].flat().some(isAction);
}

const keyOf = perCall((call) => canonicalJson(call.arguments));
export const resultText = perCall((call) => textOf(call.result));
export const argumentLeaves = perCall((call) => leavesOf(call.arguments));
const foldedResult = perCall((call) => fold(resultText(call)));
const correctionsOf = perCall(() => new Map<Call, boolean>());

/** Whether the same call, or a corrected one, worked. A call about another subject is no retry. */
export function isMadeUpFor(failed: Call, trace: Trace): boolean {
  const turnAt = trace.findIndex(({ calls }) => calls.includes(failed));
  const worked = trace
    .slice(turnAt)
    .flatMap(({ calls }) => calls.filter((call) => hasWorked(call) && call.skill === failed.skill));
  if (worked.some((call) => keyOf(call) === keyOf(failed))) return true;
  const later = worked.filter(({ reply }) => reply > failed.reply);
  if (later.length === 0 || failed.rejected) return later.length > 0;
  // One of a series, such as the second of three cities.
  if (worked.some(({ reply }) => reply < failed.reply) && !isActionCall(failed)) return false;

  // The question is put again at each later call, and what came before the failure does not change.
  const known = correctionsOf(failed);
  return later.some((call) =>
    cached(known, call, () => corrects(call, failed, trace[turnAt]?.user ?? '', trace)),
  );
}

function corrects(call: Call, failed: Call, user: string, trace: Trace): boolean {
  const earlier = callsOf(trace).filter(({ reply }) => reply < failed.reply);
  const request = fold(user);
  const mayPass = failed.error !== undefined && kindOfFailure(failed.error) !== 'other';
  const changes = changedValues(failed, call);
  const isAsked = (value: string): boolean => request.includes(value);
  const isKnown = (value: string): boolean =>
    isAsked(value) || earlier.some((one) => foldedResult(one).includes(value));
  if (changes.some((pair) => pair.every(isAsked))) return false;
  // An action that was refused may be put right with another of the options found.
  if (changes.some((pair) => pair.every(isKnown))) return !mayPass && isActionCall(failed);
  // Asked about today, an agent that falls back on yesterday has not got what was asked for.
  const asked = termsIn([request]);
  const dropsRequest = changes.some(
    ([old = '', fresh = '']) =>
      /^\D+$/.test(old) &&
      coverage(wordsOf(old), asked) === 1 &&
      wordsOf(old).length > 0 &&
      wordsOf(fresh).flat().some(isTopic) &&
      countShared(wordsOf(fresh), asked) === 0,
  );
  if (dropsRequest) return false;
  // An outage is no reason to change every argument.
  return !mayPass || changes.length < Math.max(1, Object.keys(failed.arguments).length);
}

function changedValues(before: Call, after: Call): string[][] {
  return Object.entries(before.arguments)
    .map(([key, value]) => [value, own(after.arguments, key)].map((one) => fold(textOf(one))))
    .filter(([old = '', fresh = '']) => fresh !== 'null' && !fresh.includes(old) && !old.includes(fresh));
}

/** Whether another skill, called after the last failure, may have done the failed calls' work. */
export function hasSubstitute(open: Call[], successes: Call[], user: string): boolean {
  const lastFailure = Math.max(...open.map(({ reply }) => reply));
  const failedAction = open.some((call) => isActionCall(call, user));
  const failedNames = termsIn(open.map(({ skill }) => skill));
  const isKin = ({ skill }: Call): boolean => countShared(wordsOf(skill), failedNames) > 0;
  const isInSeries = successes.some((call) => call.reply < lastFailure && isKin(call));
  const isOtherTask = (call: Call): boolean =>
    !OFFERS_FALLBACK.test(fold(user)) &&
    countShared(wordsOf(call.skill), termsIn([user])) > 0 &&
    !isKin(call);

  return successes.some((call) => {
    if (
      call.reply <= lastFailure ||
      CALCULATES.test(call.skill) ||
      open.some(({ skill }) => skill === call.skill)
    )
      return false;
    if (!isActionCall(call, user))
      // A reading may show that an action took effect after all.
      return !failedAction || open.some((failed) => sharesValue(failed, call));
    if (failedAction) return !isOtherTask(call) && !isInSeries;
    return open.some((failed) => isSameCall({ ...failed, skill: call.skill }, call));
  });
}

/** Whether an argument of `call` stands in the result of `source`. */
export function sharesValue(call: Call, source: Call): boolean {
  const result = resultText(source);
  return argumentLeaves(call).some((leaf) => leaf.length > 1 && result.includes(leaf));
}

export function leavesOf(value: unknown): string[] {
  const leaves: string[] = [];
  for (const [, leaf] of descend(value))
    if (typeof leaf === 'string' || typeof leaf === 'number') leaves.push(String(leaf));
  return leaves;
}
