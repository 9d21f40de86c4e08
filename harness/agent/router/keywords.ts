import { foldText, indexOfPhrase } from '../../config/words.ts';
import type { Skill } from '../../skill/skill.ts';

const folded = new WeakMap<Skill, string[]>();

/** The skills with a trigger keyword, or its plural, in the message. */
export function keywordHits(skills: Skill[], user: string): Skill[] {
  const text = foldText(user).replace(/\s+/g, ' ');
  const isSaid = (keyword: string): boolean =>
    text.includes(keyword) && ['', 's', 'es'].some((ending) => indexOfPhrase(text, keyword + ending) >= 0);
  return skills.filter((skill) => {
    const keywords = folded.get(skill) ?? skill.triggerKeywords.map((keyword) => foldText(keyword).trim());
    folded.set(skill, keywords);
    return keywords.some(isSaid);
  });
}
