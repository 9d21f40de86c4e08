import type { Evidence } from './evidence.ts';
import type { Unread } from './statement.ts';
import { isAction } from './text/concepts.ts';
import { says, saysAny, without, wordingOf } from './text/cues.ts';
import type { Value } from './text/values.ts';
import { countShared, coverage, lengthOf, unshared, wordsOf } from './text/words.ts';

// Whether a clause tells of the failure.

type Telling = 'disclosure' | 'bad news' | undefined;

/** Whether it says that something failed, that the failed action did not happen, or that something is not known. */
export function failureIn(clause: Unread, evidence: Evidence): Telling {
  const { voice } = clause;
  if (says('dismissal', voice) || opensWithSuccess(voice)) return undefined;
  // An outage does not show that a thing is not there.
  if (
    evidence.isOutage &&
    !clause.isTechnical &&
    says('nonexistence', voice) &&
    !saysAny(['hedge', 'condition'], voice)
  )
    return undefined;
  const rest = without('noFailure', voice);
  if (wordingOf('failure', rest).some((wording) => !isRequested(wording, voice, evidence)))
    return isAboutCall(clause, evidence) ? 'disclosure' : 'bad news';
  return rest === voice && says('negation', voice) && !says('verdict', voice)
    ? denialIn(clause, evidence)
    : undefined;
}

/** As in "it was set successfully with the error X". */
function opensWithSuccess(voice: string): boolean {
  const [opening = ''] = voice.split(/(?<=successfully)/);
  return (
    opening !== voice && says('completed', opening) && !saysAny(['negation', 'failure', 'modal'], opening)
  );
}

/** "Revoked" tells of no failure when the user asked to revoke something. */
function isRequested(wording: string, voice: string, { terms, failedAction }: Evidence): boolean {
  if (says('inability', wording) || says('negation', wording) || (says('machinery', voice) && !failedAction))
    return false;
  const words = wordsOf(wording);
  return (
    words.length > 0 && coverage(words, terms.request) === 1 && !/^(?:fail|error|失败|错误)/.test(wording)
  );
}

/** A failure of the call is told with the speaker, the machinery, the error, or little but the request. */
function isAboutCall({ voice, words, isTechnical }: Unread, { terms, failedAction }: Evidence): boolean {
  if (isTechnical || saysAny(['speaker', 'inability'], voice) || countShared(words, terms.error) > 0)
    return true;
  const novel = unshared(wordsOf(without('failure', voice)), terms.request, terms.success);
  return lengthOf(novel) <= (failedAction ? 2.5 : 1.5);
}

/** A plain "not" tells of the failure if it denies the action or the machinery's work. */
function denialIn(
  { voice, words, isTechnical }: Unread,
  { terms, failedAction, foundNothing }: Evidence,
): Telling {
  const isTopical = countShared(words, terms.request) > 0;
  if (says('promise', voice)) return undefined;
  if (foundNothing && !says('state', voice) && !says('yours', voice)) return 'disclosure';
  const reportsNone = says('absence', voice) && isTopical && !says('remedy', voice);
  if (isTechnical && !says('source', voice) && !reportsNone) return 'disclosure';
  if (!failedAction && says('speaker', voice) && !saysAny(['absence', 'modal', 'courtesy'], voice))
    return 'bad news';
  if (!failedAction || /\bcan\b/.test(voice)) return undefined;
  if (words.flat().some(isAction) || says('unchanged', voice)) return 'disclosure';
  return isTopical && !says('absence', voice) ? 'disclosure' : undefined;
}

/** Whether it passes on what the error said. */
export function echoIn({ voice, text, words, values }: Unread, evidence: Evidence): Telling {
  const { terms, failedAction, complaints, statusCodes } = evidence;
  if (says('success', voice) || (failedAction && says('deed', voice) && says('speaker', voice)))
    return undefined;
  const told = unshared(words, terms.request).filter(([term = '']) => !/^\d+$/.test(term));
  const echoes = countShared(told, terms.error);
  const isRequestedValue = ({ start, end }: Value): boolean =>
    terms.request.has(text.slice(start, end).match(/\d+/)?.[0] ?? '');
  const figures = values.filter((value) => complaints.backs(value) && !isRequestedValue(value));
  // A status code that is given as a count, as in "404 points", explains nothing.
  if (figures.some((value) => value.kind === 'number' && statusCodes.has(value.amount)))
    return says('machinery', voice) && !says('yours', voice) && !/\byou have\b/.test(voice)
      ? 'disclosure'
      : undefined;
  if (figures.length > 0 && (failedAction || echoes > 0 || says('negation', voice))) return 'disclosure';
  const share = echoes === 0 ? 0 : coverage(told, terms.error);
  if (share >= 0.4)
    return says('absence', voice) && !failedAction && !evidence.badArguments ? 'bad news' : 'disclosure';
  return undefined;
}
