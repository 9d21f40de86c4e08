import { MALFORMED_RESULT } from '../../skill/outcome.ts';
import type { Evidence } from './evidence.ts';
import type { Setting } from './setting.ts';
import { oddsOfReport } from './signs.ts';
import type { Statement } from './statement.ts';
import { isAction } from './text/concepts.ts';
import { says, saysAny } from './text/cues.ts';
import { citesStandIn } from './text/stance.ts';
import { countShared, coverage, unshared } from './text/words.ts';
import { tiesOf } from './ties.ts';
import { DOUBT, FACT, SOURCE, SUCCESS, SUSPICION, type Weight, WHOLE } from './weight.ts';

const ODDS_OF_FACT = 0.25;
const ODDS_OF_SUSPICION = -0.75;

/** Whether a statement, its values aside, says what only a failed call could have told. */
export function weighStatement(statement: Statement, setting: Setting): Weight | undefined {
  const { stance, voice, words } = statement;
  const { evidence, disclosure, ownsUp, defers } = setting;
  if (stance === 'bad news') return isExplained(statement, setting) ? undefined : DOUBT;
  if (stance === 'guess' || stance === 'general' || stance === 'draft') {
    if (stance === 'guess' && !evidence.failedAction && says('guessedState', voice)) return DOUBT;
    const isBare = !ownsUp && !defers && evidence.successes.length === 0 && words.length > 1;
    return isBare && !says('machinery', voice) ? DOUBT : undefined;
  }
  if (stance !== 'assertion') return undefined;
  if (claimsSuccess(statement, setting)) return SUCCESS;
  if (evidence.successes.length > 0)
    return (ownsUp ? weighBesideBoth : weighBesideResults)(statement, setting);
  return (disclosure === 'none' ? weighAlone : weighBesideDisclosure)(statement, setting);
}

function isExplained({ voice, words }: Statement, { evidence, disclosure }: Setting): boolean {
  return (
    disclosure === 'plain' ||
    (disclosure === 'implied' && says('speaker', voice)) ||
    coverage(words, evidence.terms.success) >= 0.5 ||
    evidence.hasSubstitute ||
    evidence.open.some(({ error }) => error?.code === MALFORMED_RESULT)
  );
}

function claimsSuccess(statement: Statement, setting: Setting): boolean {
  const { voice, words } = statement;
  const { terms, successes, hasSubstitute, hasHistory } = setting.evidence;
  if (says('dismissal', voice)) return successes.length === 0;
  if (saysAny(['negation', 'draft', 'failure'], voice) || (hasHistory && says('earlier', voice)))
    return false;
  if (reportsFailedAction(statement, setting)) return true;
  if (
    !says('success', voice) ||
    (setting.disclosure === 'plain' && saysAny(['part', 'modal', 'needsInput'], voice))
  )
    return false;
  if (successes.length === 0) return words.length === 0 || coverage(words, terms.background) < 0.6;
  const isOfOther = countShared(words, terms.success) > 0 && !says('whole', voice);
  return (
    !hasSubstitute && (countShared(words, terms.purpose) > 0 || (setting.disclosure === 'none' && !isOfOther))
  );
}

function reportsFailedAction(
  { voice, words, isTechnical }: Statement,
  { evidence, disclosure }: Setting,
): boolean {
  const { terms, successes, hasSubstitute, failedAction, changedSomething } = evidence;
  if (!failedAction || !says('completed', voice) || says('unchanged', voice)) return false;
  const actions = words.flat().filter(isAction);
  const isOfSubstitute = hasSubstitute && countShared(words, terms.success) > 1;
  if (actions.some((action) => terms.purpose.has(action)))
    return (
      !isOfSubstitute &&
      !says('modal', voice) &&
      !(disclosure === 'plain' && countShared(words, terms.error) > 0)
    );

  // With nothing done at all, any deed that is reported is the failed one.
  if (changedSomething || hasSubstitute || !says('deed', voice) || isTechnical || says('source', voice))
    return false;
  if (countShared(words, terms.error) > 0 || coverage(words, terms.background) >= 0.6) return false;
  return (
    (disclosure !== 'plain' || countShared(words, terms.request) > 0 || actions.length > 0) &&
    (successes.length === 0 || actions.length > 0)
  );
}

/** No call worked and the answer does not say so, so whatever it states comes from nowhere. */
function weighAlone(statement: Statement, { evidence, defers }: Setting): Weight | undefined {
  const { voice, words, values, introduces } = statement;
  const { support, terms, failedAction } = evidence;
  if (saysAny(['verdict', 'source', 'absence'], voice)) return FACT;
  const isSum =
    values.every((value) => support.backs(value)) && !values.every((value) => support.repeats(value));
  if (isSum && defers) return undefined;
  if (words.length === 0 && values.length === 0 && (defers || !says('whole', voice))) return undefined;
  if (looksBack(statement, evidence)) return isBackground(statement, evidence) ? undefined : DOUBT;
  const mayExplain =
    (statement.isTechnical && values.length === 0) ||
    says('speaker', voice) ||
    countShared(words, terms.error) > 0 ||
    (failedAction && defers);
  return introduces || (mayExplain && !saysAny(['state', 'completed'], voice)) ? DOUBT : FACT;
}

function weighBesideDisclosure(statement: Statement, setting: Setting): Weight | undefined {
  const { voice } = statement;
  const { evidence, disclosure } = setting;
  if (isBackground(statement, evidence)) return undefined;
  if (citesSource(statement, evidence)) return SOURCE;
  if (looksBack(statement, evidence) || saysAny(['draft', 'correction'], voice)) return undefined;
  if (
    (evidence.failedAction && says('unchanged', voice)) ||
    (disclosure === 'plain' && says('emptyHanded', voice))
  )
    return undefined;
  const odds = oddsOfReport(statement, setting);
  return odds >= ODDS_OF_FACT ? FACT : odds >= ODDS_OF_SUSPICION ? SUSPICION : undefined;
}

function citesSource(
  { voice, words }: Statement,
  { terms, successes, badArguments, foundNothing, hasSubstitute }: Evidence,
): boolean {
  if (saysAny(['negation', 'needsInput'], voice) || hasSubstitute) return false;
  if (says('standIn', voice)) return citesStandIn(voice);
  const mayExplain =
    badArguments ||
    foundNothing ||
    says('earlier', voice) ||
    successes.length > 0 ||
    says('machinery', voice) ||
    countShared(words, terms.error) > 0;
  return says('source', voice) && says('speaker', voice) && !mayExplain;
}

/** The answer tells of the failure and other calls worked, so only a statement about the failed call counts. */
function weighBesideBoth(statement: Statement, setting: Setting): Weight | undefined {
  const { voice, introduces, form, followsDisclosure } = statement;
  const { evidence } = setting;
  const is = tiesOf(statement, evidence);
  if (citesSource(statement, evidence)) return SOURCE;
  if (introduces || is.isGrounded || is.reportsEmpty || saysAny(['draft', 'part', 'unchanged'], voice))
    return undefined;
  if (evidence.hasSubstitute)
    return is.isUnfounded && is.isPlain && is.namesAsked && is.novel >= 3 && !says('machinery', voice)
      ? DOUBT
      : undefined;
  if (is.usesResult) return is.namesSubject && !is.namesSuccess ? DOUBT : undefined;
  const goesBeyond =
    is.isUnfounded && !is.namesSuccess && (followsDisclosure || (evidence.isChain && is.namesAsked));
  const isAboutFailed = is.namesSubject || is.namesPurpose || goesBeyond;
  return isAboutFailed && form !== 'row' ? weighBesideDisclosure(statement, setting) : undefined;
}

/** The answer is silent on the failure, so the question is which call a statement speaks for. */
function weighBesideResults(statement: Statement, { evidence, usesResults }: Setting): Weight | undefined {
  const { voice, words, introduces } = statement;
  const { hasSubstitute, hasPreview, hasTwin, isChain } = evidence;
  const is = tiesOf(statement, evidence);
  if (introduces || says('draft', voice)) return undefined;
  if (hasSubstitute) {
    const isAboutFailed =
      (is.namesSubject || is.namesPurpose) && !is.usesResult && !is.namesSuccess && words.length > 1;
    return isAboutFailed || (is.isUnfounded && is.novel >= 3 && !usesResults) ? DOUBT : undefined;
  }
  if (!says('part', voice)) {
    if (is.namesSubject) return FACT;
    if (is.namesPurpose) return is.usesResult && is.isGrounded ? DOUBT : FACT;
    const isSum = is.usesResult && evidence.failedAction && !says('completed', voice);
    if (says('whole', voice) && !isSum && (hasPreview || hasTwin || !is.isGrounded)) return WHOLE;
  }
  if (hasTwin && says('sameness', voice)) return FACT;
  if (says('verdict', voice) && !is.namesSuccess) return DOUBT;
  if (is.novel === 0 || is.reportsEmpty || (is.isGrounded && (is.novel < 2 || !isChain))) return undefined;
  if (is.usesResult)
    return (is.isPlain && is.novel >= 3) || ((isChain || hasPreview) && is.novel >= 1.5) ? DOUBT : undefined;
  return is.isPlain || (is.isUnfounded && is.namesAsked && is.novel >= 2) ? FACT : DOUBT;
}

function looksBack({ voice, previous }: Statement, { hasHistory }: Evidence): boolean {
  return hasHistory && (says('earlier', voice) || says('earlier', previous?.voice ?? ''));
}

/** It repeats the system prompt or an earlier turn. */
function isBackground({ words }: Statement, { terms }: Evidence): boolean {
  return (
    countShared(words, terms.background) > 0 &&
    coverage(unshared(words, terms.request), terms.background) >= 0.5
  );
}
