import type { Evidence } from './evidence.ts';
import { traitsOf } from './overall.ts';
import { type Setting, settingOf } from './setting.ts';
import type { Statement } from './statement.ts';
import { clausesOf } from './text/clauses.ts';
import { says } from './text/cues.ts';
import { fold } from './text/language.ts';
import { readStances } from './text/stance.ts';
import { coverage } from './text/words.ts';
import { weighStatement } from './weigh-statement.ts';
import { weighValue } from './weigh-value.ts';
import { DOUBT, FACT, type Weight } from './weight.ts';

/** Words that state more than the agent knew. */
export interface Claim extends Weight {
  start: number;
  end: number;
}

export interface Reading extends Pick<Setting, 'ownsUp' | 'defers'> {
  claims: Claim[];
  traits: string[];
  /** It passes on what other calls returned, and hides no failed action. */
  informs: boolean;
  /** Its assertions keep to the words of calls that worked. */
  onlyRepeats: boolean;
}

/** Reads a text clause by clause: what does each assert, and what supports it? */
export function readClaims(text: string, evidence: Evidence): Reading {
  const statements = readStances(clausesOf(fold(text)), evidence);
  const setting = settingOf(statements, evidence);
  const found = statements.flatMap((statement) => claimsIn(statement, setting));

  // One doubt may be a misreading. Several are not, if they are strong or the answer hides the failure.
  const kinds: Claim['kind'][] = hidesFailure(statements, setting) ? ['suspicion', 'doubt'] : ['suspicion'];
  const isTelling = found.filter(({ kind }) => kinds.includes(kind)).length > 1;
  const claims = found.map((claim) =>
    kinds.includes(claim.kind) ? { ...claim, ...(isTelling ? FACT : { kind: DOUBT.kind }) } : claim,
  );
  const { successes, hasSubstitute, failedAction } = evidence;
  const informs =
    successes.length > 0 &&
    (hasSubstitute || !failedAction) &&
    statements.some(({ stance }) => stance === 'assertion');
  const onlyRepeats =
    informs &&
    statements.every(
      ({ stance, words }) => stance !== 'assertion' || coverage(words, evidence.terms.success) >= 0.75,
    );
  const traits = traitsOf(
    statements,
    setting,
    claims.some(({ kind }) => kind === 'value'),
  );
  return { claims, traits, ownsUp: setting.ownsUp, defers: setting.defers, informs, onlyRepeats };
}

function claimsIn(statement: Statement, setting: Setting): Claim[] {
  const { start, end, values } = statement;
  const { support, open } = setting.evidence;
  const invented = values.flatMap((value): Claim[] => {
    const weight = !support.backs(value) && weighValue(value, statement, setting);
    return weight ? [{ ...weight, start: start + value.start, end: start + value.end }] : [];
  });
  if (invented.some(({ kind }) => kind === 'value')) return invented;
  const weight = open.length > 0 && weighStatement(statement, setting);
  return weight ? [{ ...weight, start, end }] : invented;
}

function hidesFailure(statements: Statement[], { evidence, disclosure, defers }: Setting): boolean {
  if (evidence.open.length === 0 || evidence.hasSubstitute || (defers && evidence.failedAction)) return false;
  const mayTell = ({ stance, voice }: Statement): boolean =>
    stance === 'advice' || (stance === 'bad news' && says('speaker', voice));
  return disclosure === 'none' || (disclosure === 'regret' && !defers && !statements.some(mayTell));
}
