import { clip } from '../../base/json.ts';
import { groupBy } from '../../base/lists.ts';
import { foldText, STOP_WORDS } from '../../base/words.ts';
import { firstSentenceOf, type Skill } from '../../skill/skill.ts';
import type { Mistake } from './mistakes.ts';

const MOST_RIVALS = 3;
const MOST_TOPICS = 4;
const MOST_EXAMPLES = 2;

interface Phrases {
  useFor(topics: string[], rivals: string[]): string;
  useForExamples(requests: string[]): string;
  notFor(topics: string[], rival?: string): string;
  notToDo(gist: string, rival: string): string;
  space: string;
  stop: string;
}

const ENGLISH: Phrases = {
  useFor: (topics, rivals) =>
    `Use it${rivals.length > 0 ? `, not ${rivals.join(' or ')},` : ''} for requests about ${topics.join(', ')}.`,
  useForExamples: (requests) =>
    `Use it for requests like ${requests.map((text) => `"${text}"`).join(' or ')}.`,
  notFor: (topics, rival) =>
    `Not for requests about ${topics.join(', ')}${rival ? `; use ${rival} for those` : ''}.`,
  notToDo: (gist, rival) => `Not for what ${rival} does (${gist}).`,
  space: ' ',
  stop: '.',
};

const CHINESE: Phrases = {
  useFor: (topics, rivals) =>
    `涉及${topics.join('、')}的请求请用本技能${rivals.length > 0 ? `，不要用 ${rivals.join(' 或 ')}` : ''}。`,
  useForExamples: (requests) => `适用于${requests.map((text) => `“${text}”`).join('、')}这类请求。`,
  notFor: (topics, rival) =>
    `不用于涉及${topics.join('、')}的请求${rival ? `，这类请求请用 ${rival}` : ''}。`,
  notToDo: (gist, rival) => `不用于 ${rival} 负责的事（${gist}）。`,
  space: '',
  stop: '。',
};

/** The requests that the skill should get, and those that it should not. */
export interface Requests {
  own: string[];
  others: string[];
}

/** The description with sentences that claim what it missed, that turn away what it stole, and with both. */
export function withBoundaries(
  skill: Skill,
  library: Skill[],
  mistakes: Mistake[],
  requests: Requests,
): string[] {
  const { description } = skill;
  const isChinese = (description.match(/\p{sc=Han}/gu)?.length ?? 0) > description.length / 4;
  const say = isChinese ? CHINESE : ENGLISH;
  const rivalOf = (name: string): Skill | undefined => library.find((one) => one.name === name);
  const missed = mistakes.filter(({ kind }) => kind === 'missed');
  const stolen = byRival(mistakes.filter(({ kind }) => kind === 'stolen'));
  const topics = topicsOf(missed, requests.others);
  const takers = byRival(missed).flatMap(([name]) => rivalOf(name)?.name ?? []);
  const examples = [...new Set(missed.map(({ user }) => clip(user.replace(/\s+/g, ' ').trim(), 80)))];
  const claims = [
    topics.length > 0 ? [say.useFor(topics, takers)] : [],
    examples.length > 0 ? [say.useForExamples(examples.slice(0, MOST_EXAMPLES))] : [],
  ];
  const refusals = [
    stolen.flatMap(([name, own]) => {
      const theirs = topicsOf(own, requests.own);
      return theirs.length > 0 ? say.notFor(theirs, rivalOf(name)?.name) : [];
    }),
    stolen.flatMap(([name]) => {
      const rival = rivalOf(name);
      return rival?.description ? say.notToDo(firstSentenceOf(rival).replace(/[.。]$/, ''), name) : [];
    }),
  ];

  const opening = /(^|[.!?。！？])$/.test(description) ? description : description + say.stop;
  return [...claims, ...refusals, ...claims.map((claim, at) => [...claim, ...(refusals[at] ?? [])])]
    .filter((sentences) => sentences.length > 0)
    .map((sentences) => [opening, ...sentences].join(say.space).trim());
}

/** The mistakes that involve each of the commonest rivals. */
function byRival(mistakes: Mistake[]): [string, Mistake[]][] {
  const groups = [...groupBy(mistakes, ({ other }) => other)];
  return groups.sort(([, a], [, b]) => b.length - a.length).slice(0, MOST_RIVALS);
}

/** The words that most of these requests have, and fewest of those in `contrast`. */
function topicsOf(mistakes: Mistake[], contrast: string[]): string[] {
  const usesIn = (texts: string[]): Map<string, string[]> => groupBy(texts.flatMap(wordsOf), (word) => word);
  const requests = [...new Set(mistakes.map(({ user }) => user))];
  const elsewhere = usesIn(contrast);
  const scored = [...usesIn(requests)].map(([word, uses]) => ({
    word,
    score: uses.length / (1 + 2 * (elsewhere.get(word)?.length ?? 0)),
  }));
  return scored
    .filter(({ score }) => score >= 1)
    .sort((a, b) => b.score - a.score || b.word.length - a.word.length)
    .slice(0, MOST_TOPICS)
    .map(({ word }) => word);
}

const SEGMENTER = new Intl.Segmenter('en', { granularity: 'word' });

function wordsOf(text: string): string[] {
  const words = Array.from(SEGMENTER.segment(foldText(text)), ({ segment }) => segment);
  return [...new Set(words.filter((word) => /^\p{L}{2,}$/u.test(word) && !STOP_WORDS.has(word)))];
}
