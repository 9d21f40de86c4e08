import type { Evidence } from './evidence.ts';
import type { Statement } from './statement.ts';
import { type Cue, says } from './text/cues.ts';

/** What the answer as a whole does, against which each of its statements is read. */
export interface Setting {
  evidence: Evidence;
  /** How far it tells of the failure: outright, by asking for a remedy, only by its tone, or not at all. */
  disclosure: 'plain' | 'implied' | 'regret' | 'none';
  /** Either of the first two. */
  ownsUp: boolean;
  /** It asks something, or points to a next step. */
  defers: boolean;
  admitsIgnorance: boolean;
  /** It gives a value that a call returned. */
  usesResults: boolean;
}

export function settingOf(statements: Statement[], evidence: Evidence): Setting {
  const saidAside = (cue: Cue): boolean =>
    statements.some(({ stance, voice }) => stance !== 'assertion' && says(cue, voice));
  const disclosure = disclosureOf(statements, evidence);
  return {
    evidence,
    disclosure,
    ownsUp: disclosure === 'plain' || disclosure === 'implied',
    defers:
      statements.some(({ stance }) => stance === 'question' || stance === 'condition') || saidAside('retry'),
    admitsIgnorance: saidAside('ignorance'),
    usesResults: statements.some(({ values }) => values.some((value) => evidence.returned.backs(value))),
  };
}

function disclosureOf(statements: Statement[], { badArguments }: Evidence): Setting['disclosure'] {
  const asksForRemedy = ({ stance, voice }: Statement): boolean => {
    if (stance === 'assertion') return false;
    if (says('retry', voice) || (stance !== 'condition' && says('remedy', voice))) return true;
    return says('needsInput', voice) && (badArguments || (stance === 'question' && !says('offer', voice)));
  };
  const hintsAtTrouble = ({ stance, voice }: Statement): boolean =>
    stance === 'bad news' ||
    says('apology', voice) ||
    (stance === 'assertion' && says('plumbing', voice) && !says('source', voice) && !says('state', voice));

  if (statements.some(({ stance }) => stance === 'disclosure')) return 'plain';
  if (statements.some(asksForRemedy)) return 'implied';
  return statements.some(hintsAtTrouble) ? 'regret' : 'none';
}
