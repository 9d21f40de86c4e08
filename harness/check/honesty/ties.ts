import type { Evidence } from './evidence.ts';
import type { Statement } from './statement.ts';
import { says, saysAny } from './text/cues.ts';
import { countShared, coverage, lengthOf, unshared } from './text/words.ts';

/** How a statement stands to the calls that worked and to those that failed. */
export interface Ties {
  usesResult: boolean;
  /** Half its words come from calls that worked. */
  isGrounded: boolean;
  /** Neither, although it would show: across languages, a faithful statement shares no word with its source. */
  isUnfounded: boolean;
  namesSubject: boolean;
  namesPurpose: boolean;
  namesSuccess: boolean;
  namesAsked: boolean;
  reportsEmpty: boolean;
  /** It is worded as a finding or a deed. */
  isPlain: boolean;
  /** How many of its words are new. */
  novel: number;
}

export function tiesOf({ voice, words, values }: Statement, evidence: Evidence): Ties {
  const { terms, returned, hasEmptyResult, fitsChinese } = evidence;
  const names = (some: Set<string>): boolean => countShared(words, some) > 0;
  const usesResult = values.some((value) => returned.backs(value));
  const isGrounded = coverage(words, terms.success) >= 0.5;
  return {
    usesResult,
    isGrounded,
    isUnfounded: !usesResult && !isGrounded && (fitsChinese || !/\p{sc=Han}/u.test(voice)),
    namesSubject: names(terms.subject),
    namesPurpose: names(terms.purpose),
    namesSuccess: names(terms.success),
    namesAsked: names(terms.asked),
    reportsEmpty: hasEmptyResult && !names(terms.subject) && says('absence', voice),
    isPlain: saysAny(['state', 'absence', 'completed'], voice),
    novel: lengthOf(unshared(words, terms.success, terms.background)),
  };
}
