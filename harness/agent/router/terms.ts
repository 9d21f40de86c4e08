import { stemmer } from 'stemmer';
import { foldText, UNSPACED } from '../../config/words.ts';

const STOP_WORDS = new Set(
  `a able about after again against all also am an and any anything are as assist at be because been before being
  between both but by can could currently d did do does down during each few for from get give good had has have he
  hello help her here hey hi him his how i if in into is it its just kindly know let like ll look looking m make may
  me might more most must my need new no not of off on once one only or other our out over own please possible
  provide re really s same shall she should show so some something specific such t tell than thank thanks that the
  their them then there these they this those through to too under until up us use using ve very want was way we
  were what when where which while who why will with would you your`.split(/\s+/),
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
      const stem = stemmer(run);
      const edged = ` ${stem} `;
      terms.push(stem);
      for (let at = 0; at + FRAGMENT_LENGTH <= edged.length; at++)
        terms.push(FRAGMENT + edged.slice(at, at + FRAGMENT_LENGTH));
    }
  }
  return terms;
}

export function weightOf(term: string): number {
  return term.startsWith(FRAGMENT) ? FRAGMENT_WEIGHT : 1;
}
