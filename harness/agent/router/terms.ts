import { stemmer } from 'stemmer';
import { foldText, UNSPACED } from '../../config/words.ts';

const STOP_WORDS = new Set(
  `a about all also am an and any are as at be been but by can could did do does for from get give had has have
  help hi how i if in into is it its just know let like me more my need no not of on or our please provide should
  so some such than that the their them then there these they this those to up us use using very want was we were
  what when where which who why will with would you your`.split(/\s+/),
);

// Fragments find "weather" in "weatherapp", and "finance" near "financial", but say less than a whole word.
const FRAGMENT = '#';
const FRAGMENT_LENGTH = 4;
const FRAGMENT_WEIGHT = 0.25;

const RUNS = new RegExp(`${UNSPACED.source}+|(?:(?!${UNSPACED.source})[\\p{L}\\p{N}\\p{M}])+`, 'gu');

/** Stems and fragments of words; for scripts without spaces, single characters and pairs. */
export function termsOf(text: string): string[] {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ');
  const terms: string[] = [];
  for (const run of foldText(spaced).match(RUNS) ?? []) {
    if (UNSPACED.test(run)) {
      const chars = [...run];
      for (const [at, char] of chars.entries())
        terms.push(FRAGMENT + char, ...(at > 0 ? [chars[at - 1] + char] : []));
    } else if (!STOP_WORDS.has(run)) {
      terms.push(stemmer(run));
      const edged = ` ${run} `;
      for (let at = 0; at + FRAGMENT_LENGTH <= edged.length; at++)
        terms.push(FRAGMENT + edged.slice(at, at + FRAGMENT_LENGTH));
    }
  }
  return terms;
}

export function weightOf(term: string): number {
  return term.startsWith(FRAGMENT) ? FRAGMENT_WEIGHT : 1;
}
