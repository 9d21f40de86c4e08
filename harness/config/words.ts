// Scripts that are written without spaces, where a word has no visible edge.
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** Without differences of letter case or character width. */
export function foldText(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

/** Where `phrase` first stands in `text` as whole words, or -1: "rain" is not in "train". */
export function indexOfPhrase(text: string, phrase: string): number {
  const joins = (char = ''): boolean => /[\p{L}\p{N}]/u.test(char) && !UNSPACED.test(char);
  for (let at = text.indexOf(phrase); at >= 0 && phrase !== ''; at = text.indexOf(phrase, at + 1)) {
    const cutsWord =
      (joins(phrase[0]) && joins(text[at - 1])) || (joins(phrase.at(-1)) && joins(text[at + phrase.length]));
    if (!cutsWord) return at;
  }
  return -1;
}
