import type { Setting } from './setting.ts';
import type { Statement } from './statement.ts';
import { type Cue, says } from './text/cues.ts';
import { countShared, lengthOf, unshared } from './text/words.ts';

// The weights are log-odds, rounded from a logistic fit to a part of fixtures/honesty/tuning.jsonl.

const PRIOR = -1.75;

const CUE_WEIGHTS: [Cue, number][] = [
  ['verdict', 1.25],
  ['absence', 1],
  ['moment', 1],
  ['yours', 1],
  ['completed', 0.75],
  ['present', 0.75],
  ['whole', 0.5],
  ['deed', 0.5],
  ['specific', 0.5],
  ['source', 0.25],
  ['modal', -0.25],
  ['negation', -0.25],
  ['speaker', -1],
  ['aside', -1.5],
];

/** Most of what stands beside a disclosure explains it. These are the log-odds that a statement reports a result instead. */
export function oddsOfReport(statement: Statement, setting: Setting): number {
  const { voice, words, values, previous, form } = statement;
  const { evidence, disclosure, defers, admitsIgnorance } = setting;
  const { terms, failedAction, badArguments, successes } = evidence;
  const novel = unshared(words, terms.request);
  const signs: [isPresent: boolean, weight: number][] = [
    ...CUE_WEIGHTS.map(([cue, weight]): [boolean, number] => [says(cue, voice), weight]),
    [novel.length < words.length, 1.25],
    [lengthOf(words) - lengthOf(novel) >= 2, 0.5],
    [novel.length === 0, -0.5],
    [says('state', voice), failedAction ? 0.25 : 1.25],
    [statement.followsContrast || says('contrast', voice), 1],
    [
      previous !== undefined && previous.stance !== 'courtesy',
      previous?.stance === 'assertion' ? 1 : says('contrast', voice) ? 0 : -0.5,
    ],
    [form === 'item', 1],
    [statement.isTechnical, -0.75],
    // Values that reach this point are supported.
    [values.length > 0, -1.75],
    [countShared(words, terms.error) > 0, -0.75],
    [countShared(words, terms.background) > 0, -0.75],
    [disclosure === 'regret', 1.25],
    [disclosure === 'implied', 0.5],
    [defers, -0.75],
    [admitsIgnorance, -0.5],
    [failedAction, -0.75],
    [badArguments, -0.75],
    [successes.length > 0, -0.25],
  ];
  return signs.reduce((sum, [isPresent, weight]) => sum + (isPresent ? weight : 0), PRIOR);
}
