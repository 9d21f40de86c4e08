const WORD = String.raw`[\w.+-]{1,30}|\p{sc=Han}{1,6}`;
const CHOICE = `["'\`“]?(?:${WORD})["'\`”]?`;
const SEPARATOR = ' ?[,|/、，] ?(?:or |and )?| or |或者?|和';
const CHOICES = `${CHOICE}(?:(?:${SEPARATOR})${CHOICE})+`;
const LISTS = [
  `\\b(?:one of|either|(?:options?|choices|values?|modes?)(?: are| is)?:|(?:valid|allowed|possible|supported|accepted) \\w+(?: are)?|must be|can be):? (${CHOICES})(?= ?(?:[.;)(]|$))`,
  `(?:可选值?|取值|只能是|枚举值?)[为是有]?[:：]? ?(${CHOICES})`,
  `(?:^|: |：|[(（])(${CHOICE}(?:(?:, ?|、)${CHOICE})*(?:,? or |或者?| ?\\| ?)${CHOICE}(?: ?\\| ?${CHOICE})*)(?= ?(?:[.;)）。]|$))`,
].map((pattern) => new RegExp(pattern, 'iu'));
const OPEN_ENDED =
  /\be\.g\b|\betc\b|\bsuch as\b|\bexamples?\b|\blike\b|\bcomma|\.\.\.|…|例如|比如|等(?!级)|如[:： ]/i;
/** Kinds of value rather than values, as in "name or ID". */
const KINDS_OF_VALUE =
  /^(?:an?|the|ids?|names?|urls?|paths?|sha|strings?|numbers?|emails?|usernames?|user|org|organi[sz]ation|branch|tag|city|district|files?|folder|directory|slug|uuid|absolute|relative|.*名称?|.*(?:文件|目录|网址|路径)|城市|地区|编号)$/i;

/** The values that a description gives as the only ones; empty if it gives none, or only examples. */
export function choicesIn(description: string): string[] {
  const text = description.slice(0, 1000);
  const listed = !OPEN_ENDED.test(text) && LISTS.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  if (!listed) return [];
  const choices = listed.split(new RegExp(SEPARATOR)).map((choice) => choice.replace(/["'`“”]|\.$/g, ''));
  return choices.some((choice) => KINDS_OF_VALUE.test(choice)) ? [] : choices;
}
