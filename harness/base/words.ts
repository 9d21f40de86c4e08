// Scripts that are written without spaces, where a word has no visible edge.
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

export const STOP_WORDS = new Set(
  `a able about after again against all also am an and any anything are as assist at be because been before being
  between both but by can could currently d did do does down during each few for from get give good had has have he
  hello help her here hey hi him his how i if in into is it its just kindly know let like ll look looking m make may
  me might more most must my need new no not of off on once one only or other our out over own please possible
  provide re really s same shall she should show so some something specific such t tell than thank thanks that the
  their them then there these they this those through to too under until up us use using ve very want was way we
  were what when where which while who why will with would you your`.split(/\s+/),
);

/** Removes differences of letter case and character width. */
export function foldText(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

/** Where `phrase` first stands in `text` as whole words, or -1: "rain" is not in "train". */
export function indexOfPhrase(text: string, phrase: string): number {
  const isWordChar = (char = ''): boolean => /[\p{L}\p{N}]/u.test(char) && !UNSPACED.test(char);
  for (let at = text.indexOf(phrase); at >= 0 && phrase !== ''; at = text.indexOf(phrase, at + 1)) {
    const cutsWord =
      (isWordChar(phrase[0]) && isWordChar(text[at - 1])) ||
      (isWordChar(phrase.at(-1)) && isWordChar(text[at + phrase.length]));
    if (!cutsWord) return at;
  }
  return -1;
}
