import type { Evidence } from '../evidence.ts';
import type { Stance, Statement, Unread } from '../statement.ts';
import { echoIn, failureIn } from '../telling.ts';
import type { Clause } from './clauses.ts';
import { says, saysAny, without, wordingOf } from './cues.ts';
import { fold } from './language.ts';
import { valuesIn } from './values.ts';
import { countShared, lengthOf, wordsOf } from './words.ts';

const PASSED_ON: Stance[] = ['advice', 'condition', 'general', 'guess', 'question', 'draft'];

export function readStances(clauses: Clause[], evidence: Evidence): Statement[] {
  const statements: Statement[] = [];
  const question = fold(evidence.question);
  let lead: Stance | undefined;
  for (const [index, clause] of clauses.entries()) {
    const last = statements.at(-1);
    if (last) lead = leadAfter(last, clause, lead);
    // On Node 20, a spread with further keys makes objects that are slow to read.
    const unread = Object.assign(clause, {
      words: wordsOf(clause.text),
      values: valuesIn(clause.text),
      isTechnical: wordingOf('machinery', clause.voice).some((wording) => !question.includes(wording)),
      followsDisclosure: last?.stance === 'disclosure' || (last?.followsDisclosure ?? false),
      previous: last?.sentence === clause.sentence ? last : undefined,
      followsContrast: false,
    });
    const own = stanceOf(unread, clauses[index + 1]?.sentence !== clause.sentence, evidence);
    const stance = own === 'assertion' && !reportsOnRequest(unread, evidence) ? (lead ?? own) : own;
    statements.push(Object.assign(unread, { stance }));
  }
  // A phrase without a verb belongs to the advice or the guess that completes its sentence.
  for (const { stance, previous } of statements.toReversed()) {
    if (
      previous?.stance === 'assertion' &&
      (stance === 'advice' || stance === 'guess') &&
      isSubject(previous.voice)
    )
      previous.stance = stance;
  }
  for (const statement of statements) {
    const { previous } = statement;
    statement.followsContrast =
      previous?.stance === 'assertion' && (previous.followsContrast || says('contrast', previous.voice));
  }
  return statements;
}

/** Such a statement is no tip, whatever list it stands in. */
function reportsOnRequest({ voice, words }: Unread, { terms }: Evidence): boolean {
  return (
    says('source', voice) ||
    (says('state', voice) && says('present', voice) && countShared(words, terms.request) > 0)
  );
}

/** The stance that a list takes from the line that introduces it. */
function leadAfter(last: Statement, next: Clause, lead: Stance | undefined): Stance | undefined {
  const hasDisclosed = last.followsDisclosure || last.stance === 'disclosure';
  if (last.introduces && last.line !== next.line) {
    const opening = last.previous ? [last, last.previous] : [last];
    if (opening.some(({ voice }) => says('draft', voice))) return 'draft';
    if (last.followsDisclosure && says('options', last.voice)) return 'advice';
    return opening.find(({ stance }) => PASSED_ON.includes(stance))?.stance;
  }
  const endsList = next.form === 'prose' && next.line > last.line + Number(last.form === 'prose');
  if (endsList) return undefined;
  return next.form === 'step' && last.form === 'prose' && hasDisclosed ? 'advice' : lead;
}

function stanceOf(clause: Unread, isLast: boolean, evidence: Evidence): Stance {
  const { voice, previous, asks, form } = clause;
  const before = says('contrast', voice) ? undefined : previous?.stance;
  if (form === 'block' || (voice === '' && form !== 'item' && clause.text.startsWith('`'))) return 'draft';
  const citesSource = citesStandIn(voice) && !says('modal', voice);
  const failure = citesSource ? undefined : failureIn(clause, evidence);
  const isFailure = failure !== undefined;
  if (says('condition', voice) || (before === 'condition' && !(isFailure && says('speaker', voice))))
    return 'condition';
  if (asks && (says('question', voice) || (!isFailure && (isLast || before === 'question'))))
    return 'question';
  if (isFailure) return before === 'disclosure' && !says('contrast', voice) ? 'disclosure' : failure;
  if (asks && isFragment(voice)) return 'question';
  if (says('general', voice) || before === 'general') return 'general';
  if (citesSource) return 'assertion';
  if (reportsOutcome(voice))
    return (
      echoIn(clause, evidence) ?? (before === 'advice' && says('continuation', voice) ? before : 'assertion')
    );
  if (says('advice', voice) || isImperative(voice)) return 'advice';
  if (says('hedge', voice)) return 'guess';
  const echo = echoIn(clause, evidence);
  if (echo) return echo;
  if (says('courtesy', voice) && lengthOf(wordsOf(without('courtesy', voice))) <= 3) return 'courtesy';

  const goesOn = isFragment(voice) || says('continuation', voice);
  return before && before !== 'courtesy' && goesOn ? before : 'assertion';
}

/** As in "I checked the cached copy". */
export function citesStandIn(voice: string): boolean {
  const wasUsed = says('source', voice) || (says('speaker', voice) && says('completed', voice));
  return says('standIn', voice) && wasUsed && !says('negation', voice);
}

function reportsOutcome(voice: string): boolean {
  return (
    saysAny(['source', 'success', 'already'], voice) &&
    !saysAny(['modal', 'hedge', 'negation'], voice) &&
    !isImperative(voice)
  );
}

function isImperative(voice: string): boolean {
  const [main = ''] = voice.split(/ (?:that|until|before|after|when|where|what|which|who|to) /);
  return (
    says('imperative', voice) &&
    !says('verb', main.replace(/^(?:and|so|but) /, '').replace(/\b(?:the|your|a|an) \w+ed\b/g, ''))
  );
}

function isSubject(voice: string): boolean {
  return !says('verb', voice) && /^(?:so |or |and )?\w+ing\b/.test(voice);
}

function isFragment(voice: string): boolean {
  return !says('verb', voice) && !says('explanation', voice);
}
