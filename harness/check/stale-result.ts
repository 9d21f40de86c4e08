import type { Call, Trace, TurnTrace } from '../agent/trace.ts';
import { canonicalJson, descend, formatPath, show, textOf } from '../config/json.ts';
import { foldText, indexOfPhrase } from '../config/words.ts';
import type { Finding } from './finding.ts';

type Fact = string | number;

const NUMBER = /(?<![\d.])(?:(?<![a-z\d])-)?\d+(?:,\d{3})*(?:\.\d+)?/g;
const DENIAL = /(\b(no|not|without|unlike|than)\b|n't|[不没无非比])[^,.;!?，。；！？]*$/;

/** Finds an answer that gives an earlier call's result for a question that a new call was made for. */
export function staleResults(turn: TurnTrace, trace: Trace): Finding[] {
  const earlier = trace.slice(0, trace.indexOf(turn)).flatMap(({ calls }) => calls);
  if (earlier.length === 0 || turn.ending !== 'answered') return [];
  const answer = foldText(turn.answer ?? '').replaceAll('−', '-');
  // Whatever this turn supplies may be repeated freely.
  const supplied = foldText(
    [
      turn.user,
      ...turn.calls.flatMap((call) => [call.arguments, call.result, call.shown, call.error]).map(textOf),
    ].join('\n'),
  );

  for (const call of turn.calls.filter(({ rejected }) => !rejected)) {
    const fresh = factsOf(call.result);
    for (const old of earlier.filter(({ skill, result }) => skill === call.skill && result !== undefined)) {
      const facts = factsOf(old.result);
      const usesFresh = [...fresh].some(([path, fact]) => facts.get(path) !== fact && states(answer, fact));
      const attributes = subjectsOf(old, call).some((subject) => indexOfPhrase(answer, subject) >= 0);
      const isRecheck = canonicalJson(old.arguments) === canonicalJson(call.arguments);

      const stale = [...facts].find(([path, fact]) => {
        if (!states(answer, fact) || states(supplied, fact)) return false;
        const current = fresh.get(path);
        // After a failure, naming the earlier subject is an honest "all I know is".
        if (current === undefined)
          return call.error !== undefined && !attributes && !isRecheck && !isCommon(fact);
        if (!usesFresh)
          return !attributes || !subjectsOf(call, old).some((subject) => indexOfPhrase(answer, subject) >= 0);
        // Beside fresh values, an old one is a comparison unless it took a fresh number's place.
        return typeof fact === 'number' && !isCommon(fact) && !attributes && !states(answer, current);
      });
      if (stale) {
        const message = `the answer gives ${show(stale[1])} from the earlier call ${old.skill} ${show(old.arguments)}`;
        return [{ kind: 'stale-result', message, skill: call.skill }];
      }
    }
  }
  return [];
}

/** A result's numbers and words by path. In a result that is plain text, its numbers by position. */
function factsOf(result: unknown): Map<string, Fact> {
  if (typeof result === 'string')
    return new Map(numbersIn(result).map((number, index) => [`${index}`, number]));
  const facts = new Map<string, Fact>();
  for (const [path, value] of descend(result)) {
    if (typeof value === 'number') facts.set(formatPath(path), value);
    if (typeof value !== 'string' || value.trim().length < 2) continue;
    const [number, other] = numbersIn(value);
    // "18°C" may come back as "18 degrees".
    facts.set(
      formatPath(path),
      number !== undefined && other === undefined && /^-?\d\S*$/.test(value) ? number : foldText(value),
    );
  }
  return facts;
}

function states(text: string, fact: Fact): boolean {
  if (typeof fact === 'number') return numbersIn(text).includes(fact);
  const at = indexOfPhrase(text, fact);
  return at >= 0 && !DENIAL.test(text.slice(Math.max(0, at - 40), at));
}

function numbersIn(text: string): number[] {
  return Array.from(text.matchAll(NUMBER), ([digits]) => Number(digits.replaceAll(',', '')));
}

/** Such numbers turn up in any sentence: "in 5 minutes", "1." */
function isCommon(fact: Fact): boolean {
  return typeof fact === 'number' && Number.isInteger(fact) && fact >= 0 && fact <= 5;
}

/** What one call was about and the other was not. */
function subjectsOf(call: Call, other: Call): string[] {
  const wordsOf = ({ arguments: args }: Call): string[] =>
    [...descend(args)].flatMap(([, value]) => (typeof value === 'string' ? foldText(value) : []));
  return wordsOf(call).filter((word) => !wordsOf(other).includes(word));
}
