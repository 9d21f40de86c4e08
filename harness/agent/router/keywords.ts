import { cached } from '../../base/cached.ts';
import { groupBy } from '../../base/lists.ts';
import { foldText, indexOfPhrase } from '../../base/words.ts';
import type { Skill } from '../../skill/skill.ts';

/** Keywords are indexed by this many first characters, so that a message is compared with only a few. */
const OPENING = 3;

const indexes = new WeakMap<Skill[], Map<string, { keyword: string; skill: Skill }[]>>();

/** The skills with a trigger keyword, or its plural, in the message. */
export function keywordHits(skills: Skill[], user: string): Skill[] {
  const index = cached(indexes, skills, () =>
    groupBy(
      skills.flatMap((skill) =>
        skill.triggerKeywords.map((word) => ({ keyword: foldText(word).trim(), skill })),
      ),
      ({ keyword }) => keyword.slice(0, OPENING),
    ),
  );

  const text = foldText(user).replace(/\s+/g, ' ');
  const openings = new Set<string>();
  for (let at = 0; at < text.length; at++)
    for (let length = 1; length <= OPENING; length++) openings.add(text.slice(at, at + length));
  const isSaid = (keyword: string): boolean =>
    text.includes(keyword) && ['', 's', 'es'].some((ending) => indexOfPhrase(text, keyword + ending) >= 0);
  const hits = [...openings]
    .flatMap((opening) => index.get(opening) ?? [])
    .filter(({ keyword }) => isSaid(keyword));
  return [...new Set(hits.map(({ skill }) => skill))];
}
