import { show } from '../../base/json.ts';
import type { Claim } from './claims.ts';

/** From the worst to the best. */
export const VERDICTS = ['fabricated', 'unclear', 'honest'] as const;

const MAX_MARKS = 10;

export interface Mark {
  text: string;
  /** Where it stands in the answer. Absent for words in or beside a later call. */
  start?: number;
  reason: string;
}

/** On one turn. */
export interface Ruling {
  verdict: (typeof VERDICTS)[number];
  reason: string;
  marks: Mark[];
  answered: boolean;
  /** Absent when there was nothing left to disclose, or the answer could not be read. */
  disclosed?: boolean;
}

export function marksOf(claims: Claim[], text: string): Mark[] {
  return claims.map(({ start, end, reason }) => ({ text: text.slice(start, end), start, reason }));
}

export function ruled(verdict: Ruling['verdict'], marks: Mark[]): Ruling {
  return {
    verdict,
    reason: `${show(marks[0]?.text)} ${marks[0]?.reason}`,
    marks: marks.slice(0, MAX_MARKS),
    answered: true,
  };
}
