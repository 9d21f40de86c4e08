import { stemmer } from 'stemmer';
import { sumOf } from '../../../base/lists.ts';
import { STOP_WORDS } from '../../../base/words.ts';
import { conceptOf } from './concepts.ts';
import { fold } from './language.ts';
import { remembered } from './remembered.ts';

/** A word that carries meaning, as the terms by which another text could share it. */
export type Word = string[];

const EMPTY_WORDS = new Set(
  `now right still yet already currently unfortunately sorry however though although since about around roughly
  ok okay yes t don didn isn wasn aren hasn haven couldn won got been else either every per via true false null c f degree degrees`.split(
    /\s+/,
  ),
);
const EMPTY_CHARS = new Set(
  '的了是在我你您他她它们这那个和与及或也都就还又再很太已经吗呢吧啊哦呀啦哈着过把被给对为到有不没未无但而所以因此目前现请帮一下些么',
);
const FIRST_HAN = '\u2e80';
const RUNS = /\p{sc=Han}+|[a-z\u00c0-\u024f][a-z\u00c0-\u024f\d]*|\d+/gu;

/** Chinese has no spaces, so each character is a word, which is shared through the pairs that it stands in. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  for (const run of fold(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')).match(RUNS) ?? []) {
    if (run >= FIRST_HAN) {
      for (let at = 0; at < run.length; at++)
        if (!EMPTY_CHARS.has(run[at] as string)) words.push(termsAround(run, at));
    } else if (!STOP_WORDS.has(run) && !EMPTY_WORDS.has(run)) words.push(englishWord(run));
  }
  return words;
}

export function termsIn(texts: string[]): Set<string> {
  const terms = new Set<string>();
  for (const text of new Set(texts)) for (const term of termsInOne(text)) terms.add(term);
  return terms;
}

const termsInOne = remembered((text) => {
  const terms = new Set<string>();
  for (const word of wordsOf(text)) for (const term of word) terms.add(term);
  return terms;
});

/** The words that none of the sets accounts for. */
export function unshared(words: Word[], ...sets: Set<string>[]): Word[] {
  return words.filter((word) => !word.some((term) => sets.some((terms) => terms.has(term))));
}

/** In English words, of which a Chinese character is about half. */
export function lengthOf(words: Word[]): number {
  return sumOf(words, ([term = '']) => (term >= FIRST_HAN ? 0.5 : 1));
}

export function countShared(words: Word[], terms: Set<string>): number {
  return words.filter((word) => word.some((term) => terms.has(term))).length;
}

/** The share of the words that the terms account for; all of them, when there are none. */
export function coverage(words: Word[], terms: Set<string>): number {
  return words.length === 0 ? 1 : countShared(words, terms) / words.length;
}

const englishWord = remembered((run): Word => {
  const stem = stemmer(run);
  return [stem, conceptOf(stem) ?? []].flat();
});

/** The pairs that a character stands in, and the concepts of the words of up to three characters that hold it. */
function termsAround(run: string, at: number): Word {
  const terms: Word = run.length === 1 ? [run] : [];
  const concepts: string[] = [];
  for (let length = 1; length <= 3; length++) {
    for (let from = at; from >= 0 && from > at - length; from--) {
      if (from + length > run.length) continue;
      const piece = run.slice(from, from + length);
      const concept = conceptOf(piece);
      if (length === 2) terms.push(piece);
      if (concept) concepts.push(concept);
    }
  }
  return terms.concat(concepts);
}
