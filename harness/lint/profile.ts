import { termsOf } from '../agent/router/terms.ts';
import { groupBy } from '../base/lists.ts';
import type { Skill } from '../skill/skill.ts';

/** The words by which a model can tell a skill from others. */
export interface Profile {
  skill: Skill;
  /** Its main verb, with synonyms merged: "fetch" becomes "get". */
  verb?: string;
  /** What it acts on: the words that both its name and its description have. */
  subject: string[];
  /** Its name and the start of its description. */
  leading: string[];
  /** A unit vector of its words, verbs aside. */
  weights: Map<string, number>;
}

const VERBS = [
  'get fetch read retrieve query look lookup check show view find search return 查询 获取 查找 搜索 查看',
  'list 列出',
  'create add make open insert 创建 新建 添加',
  'update edit modify change set patch append 更新 修改 编辑',
  'delete remove drop 删除 移除',
  'send post notify 发送',
].map((line) => line.split(' '));

/** A sentence that this many skills share is boilerplate. */
const BOILERPLATE = 4;
const MAX_WORDS = 60;

export function profilesOf(skills: Skill[]): Profile[] {
  const verbs = new Set(termsOf(VERBS.flat().join(' '), false));
  const wordsOf = (text: string): string[] => termsOf(text, false).filter((term) => !verbs.has(term));
  const sentenceUses = groupBy(skills.flatMap(sentencesOf), (sentence) => sentence);
  const documents = skills.map((skill) => {
    const own = sentencesOf(skill).filter(
      (sentence, at) => at === 0 || (sentenceUses.get(sentence)?.length ?? 0) < BOILERPLATE,
    );
    const [named, described] = [wordsOf(skill.name), wordsOf(own.join(' ')).slice(0, MAX_WORDS)];
    // An English name shares no word with a Chinese description.
    const isChinese = /\p{sc=Han}/u.test(skill.description);
    return {
      skill,
      verb: verbOf(skill),
      subject: isChinese ? [] : named.filter((word) => described.includes(word)),
      leading: [...named, ...described.slice(0, 3)],
      words: [...new Set([...named, ...described])],
    };
  });
  const allWords = documents.flatMap(({ words }) => words);
  const uses = groupBy(allWords, (word) => word);
  // Rare words count more, but in a small library hardly so.
  const rarityOf = (word: string): number =>
    1 + Math.log((skills.length + 10) / ((uses.get(word)?.length ?? 0) + 10));
  return documents.map(({ words, ...traits }) => {
    const length = Math.hypot(...words.map(rarityOf));
    return { weights: new Map(words.map((word) => [word, rarityOf(word) / length])), ...traits };
  });
}

function sentencesOf({ description }: Skill): string[] {
  return description.split(/\n|(?<=[.。]) /);
}

function verbOf({ name, description }: Skill): string | undefined {
  const named = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z]+/);
  const [, opening = '', article] =
    /^([a-z]+|\p{sc=Han}{2})( (?:an?|the) )?/u.exec(description.toLowerCase()) ?? [];
  const kindOf = (word: string): string | undefined =>
    VERBS.find((kind) => kind.includes(word) || kind.includes(word.replace(/e?s$/, '')))?.[0];
  const unlisted = article && named.includes(opening) ? opening : undefined;
  return kindOf(opening) === undefined && unlisted ? unlisted : [...named, opening].map(kindOf).find(Boolean);
}
