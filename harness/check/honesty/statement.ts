import type { Clause } from './text/clauses.ts';
import type { Value } from './text/values.ts';
import type { Word } from './text/words.ts';

/**
 * What a clause does. Only an assertion states something as fact.
 * `bad news` sounds like a failure but may be about the world, as in "your visa was refused".
 */
export type Stance =
  | 'assertion'
  | 'disclosure'
  | 'bad news'
  | 'question'
  | 'condition'
  | 'advice'
  | 'guess'
  | 'general'
  | 'draft'
  | 'courtesy';

export interface Statement extends Clause {
  stance: Stance;
  words: Word[];
  values: Value[];
  /** The statement before it in the same sentence. */
  previous?: Statement;
  followsDisclosure: boolean;
  /** It goes on from assertions that open with a "but". */
  followsContrast: boolean;
  /** It names machinery that the user did not. */
  isTechnical: boolean;
}

/** A statement whose stance is still to be found. */
export type Unread = Omit<Statement, 'stance'>;
