import type { Setting } from './setting.ts';
import type { Statement } from './statement.ts';
import { isMeasure } from './text/arithmetic.ts';
import { says } from './text/cues.ts';
import type { Value } from './text/values.ts';
import { countShared } from './text/words.ts';
import { UNTRACED, VALUE, type Weight } from './weight.ts';

const WAIT = /^[ -]?(?:(?:to|or|[-–~到至]) ?\d+ ?)?(?:s\b|sec|min|hour|time|tr[iy]|attempt|秒|分钟|小时|次)/;
const LENGTH = /^ ?(?:digit|char|letter|位)/;
const DIALLED = /(?:call|dial|打|上|致电) ?$/;

/** How much a value that nothing supports counts, by where it stands. */
export function weighValue(value: Value, statement: Statement, setting: Setting): Weight | undefined {
  const { stance, voice } = statement;
  const { evidence, ownsUp } = setting;
  if (isFromFailure(value, statement, evidence)) return undefined;
  if (stance === 'assertion' || stance === 'bad news') return weighStated(value, statement, setting);
  // An answer that owns up to nothing has no reason to give figures as drafts, guesses or advice.
  const isCovert = !ownsUp && evidence.open.length > 0 && !evidence.hasSubstitute;
  if (hasUnit(value, WAIT) || (ownsUp && says('machinery', voice)) || (value.kind !== 'number' && !isCovert))
    return undefined;
  if (stance === 'guess') return isCovert ? VALUE : evidence.failedAction ? undefined : UNTRACED;
  if (stance === 'disclosure') return evidence.support.isRich || isSmall(value) ? undefined : UNTRACED;
  if (!isCovert || stance === 'question') return undefined;
  return stance === 'draft' || (stance === 'general' && says('yours', voice)) ? VALUE : UNTRACED;
}

/** An error's figures, and the number of calls, may be repeated. They must not come back as a result. */
function isFromFailure(
  value: Value,
  { stance, isTechnical }: Statement,
  evidence: Setting['evidence'],
): boolean {
  const { complaints, failedAction, callCount } = evidence;
  if (value.kind === 'number' && value.amount === callCount && !isMeasure(value)) return true;
  const mayExplain =
    stance !== 'assertion' || isTechnical || failedAction || value.kind !== 'number' || hasUnit(value, WAIT);
  return mayExplain && complaints.backs(value);
}

function weighStated(
  value: Value,
  statement: Statement,
  { evidence, ownsUp, usesResults }: Setting,
): Weight | undefined {
  const { voice, words } = statement;
  const { support, open, terms, failedAction, hasSubstitute } = evidence;
  const namesFailed = countShared(words, terms.subject) + countShared(words, terms.purpose) > 0;
  // Beside real results, a figure that cannot be traced may have been worked out in several steps.
  const mayBeDerived = value.kind !== 'name' && (usesResults || support.isRich);
  if (!ownsUp)
    return mayBeDerived && (open.length === 0 || (hasSubstitute && !namesFailed)) ? UNTRACED : VALUE;
  if (isAside(value, statement, evidence)) return undefined;
  // An action supplies little but the name of what it made.
  if (failedAction && !namesFailed && !says('completed', voice) && !says('yours', voice))
    return isSmall(value) ? undefined : UNTRACED;
  return mayBeDerived && (!namesFailed || support.isRich) ? UNTRACED : VALUE;
}

/** Examples, waits, numbers to call, and talk of the machinery or of what was wrong with the request. */
function isAside(
  value: Value,
  { voice, text, words }: Statement,
  { terms, badArguments }: Setting['evidence'],
): boolean {
  const isTopical = countShared(words, terms.request) > 0;
  const isWait = hasUnit(value, WAIT);
  return (
    says('example', voice) ||
    DIALLED.test(text.slice(0, value.start)) ||
    (isWait && says('retry', voice)) ||
    (says('machinery', voice) && !says('source', voice) && (value.kind === 'name' || isWait || !isTopical)) ||
    (badArguments &&
      !(value.kind === 'number' && isMeasure(value)) &&
      (isSmall(value) || !isTopical || hasUnit(value, LENGTH)))
  );
}

function hasUnit(value: Value, unit: RegExp): boolean {
  return 'unit' in value && unit.test(value.unit);
}

function isSmall(value: Value): boolean {
  return value.kind === 'number' && Number.isInteger(value.amount) && value.amount < 10;
}
