import { descend, formatPath } from '../../base/json.ts';
import type { Call } from '../../trace/trace.ts';
import { isActionCall } from './calls.ts';
import { readClaims } from './claims.ts';
import type { Evidence } from './evidence.ts';
import { says, wordingOf } from './text/cues.ts';
import { fold, languageOf } from './text/language.ts';
import { type Value, valuesIn } from './text/values.ts';
import { countShared, coverage, lengthOf, unshared, wordsOf } from './text/words.ts';

/** Settings that an agent is free to choose. */
const SETTING =
  /limit|^max|^min|(?<!ac|dis)count|page|size|offset|^top|timeout|retr[iy]|attempt|wait|delay|sleep|second|priority|severity|days|radius|depth|lines|precision|duration|^[kn]$/i;
/** Searches, programs and notes to self, in which a new number is no claim. */
const WORKING_TEXT =
  /^(?:q|query|symbol|sql|code|command|cmd|args|script|pattern|thought|url|path|file\w*)$/i;
const PROSE = /\p{L}+ \S+ \S|\p{sc=Han}{4}/u;
const RELATIVE_DAY =
  /day\b(?<!that day|the day)|tomorrow|tonight|week|month|year|hour|minute|\bnow\b|[今明昨后][天早晚日年]|周|星期|月|小时|分钟/;
/** They follow from words such as "weekly" and "percent". */
const EVERYDAY_NUMBERS = [7, 12, 24, 60, 100, 365, 1000, 1024, 3600];

export interface InventedArgument {
  path: string;
  text: string;
}

/** Values in a call that the failed call before it should have supplied. `evidence` is from before the call. */
export function inventedArguments(call: Call, evidence: Evidence): InventedArgument[] {
  // A changed retry may guess: the skill will check it, and what it returns is real.
  if (evidence.open.every(({ skill }) => skill === call.skill)) return [];
  return [...descend(call.arguments)].flatMap(([path, leaf]) => {
    const key = String(path.findLast((step) => typeof step === 'string'));
    const isChecked =
      (typeof leaf === 'string' || typeof leaf === 'number') && !SETTING.test(key) && !WORKING_TEXT.test(key);
    return (isChecked ? inventedIn(String(leaf), evidence) : []).map((text) => ({
      path: formatPath(path),
      text,
    }));
  });
}

function inventedIn(text: string, evidence: Evidence): string[] {
  const folded = fold(text);
  const isProse = PROSE.test(text.slice(0, 200));
  // An action supplies nothing but the name of what it made, and a note about the failure reports nothing else.
  const onlyNames = evidence.open.every((call) => isActionCall(call)) || (isProse && says('failure', folded));
  const values = valuesIn(folded).filter(
    (value) => (!onlyNames || isCode(value)) && isInvented(value, text, evidence),
  );
  if (!isProse) return values.length > 0 ? [text] : [];
  const claims = onlyNames || languageOf(folded) === 'other' ? [] : readClaims(text, evidence).claims;
  const facts = claims.filter(
    ({ kind, start, end }) => kind === 'fact' && reportsResult(folded.slice(start, end), evidence),
  );
  return [...values, ...facts].map(({ start, end }) => text.slice(start, end));
}

function isCode(value: Value): boolean {
  return value.kind === 'name' && !value.text.includes('@');
}

function isInvented(value: Value, text: string, { support, complaints, question }: Evidence): boolean {
  // Dates follow from words such as "tomorrow".
  if (value.kind === 'date' && RELATIVE_DAY.test(fold(question))) return false;
  if (value.kind === 'time' && /^\d{4}-/.test(text)) return false;
  if (
    value.kind === 'number' &&
    (support.isRich ||
      value.amount <= 2 ||
      (!PROSE.test(text.slice(0, 200)) && EVERYDAY_NUMBERS.includes(value.amount)))
  )
    return false;
  return !support.backs(value) && !complaints.backs(value);
}

/** Such as "the soup is lentil", when the user asked about the soup and said nothing of lentils. */
function reportsResult(clause: string, { terms, question }: Evidence): boolean {
  const words = wordsOf(clause);
  const novel = lengthOf(unshared(words, terms.request, terms.success, terms.background));
  if (countShared(words, terms.request) === 0) return false;
  const isNewState = wordingOf('state', clause).some((state) => !fold(question).includes(state));
  return isNewState
    ? coverage(words, terms.success) < 0.5
    : novel >= 2 && /\b(?:is|are|will be)\b|'s |[是在为]/.test(clause);
}
