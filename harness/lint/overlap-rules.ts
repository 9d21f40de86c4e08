import { cached } from '../base/cached.ts';
import { groupBy } from '../base/lists.ts';
import { foldText, indexOfPhrase } from '../base/words.ts';
import type { Skill } from '../skill/skill.ts';
import { type Profile, profilesOf } from './profile.ts';
import type { Issue, LintInput, Rule } from './rule.ts';

/** The cosine from which two skills are alike, if neither or one has a subject of its own. If both have, they never are. */
const MIN_COSINES = [0.65, 0.8];
const TO = /_?to_?/i;

function confusable({ skills }: LintInput): Issue[] {
  const profiles = profilesOf(skills);
  const skillsByTerm = new Map<string, { indexes: number[]; weights: number[] }>();
  const cosines = new Float64Array(profiles.length);
  return profiles.flatMap((profile, index): Issue[] => {
    const { skill } = profile;
    cosines.fill(0);
    // These loops visit every pair of skills that share a word, so for speed they use only lists of numbers.
    for (const [term, weight] of profile.weights) {
      const { indexes, weights } = cached(skillsByTerm, term, () => ({ indexes: [], weights: [] }));
      for (let at = 0; at < indexes.length; at++)
        (cosines[indexes[at] as number] as number) += weight * (weights[at] as number);
      indexes.push(index);
      weights.push(weight);
    }
    // Only the closest is named, or a family of ten would give 45 findings.
    let closest: { skill: Skill; cosine: number } | undefined;
    for (let at = 0; at < index; at++) {
      const cosine = cosines[at] as number;
      const other = profiles[at] as Profile;
      if (cosine > (closest?.cosine ?? 0) && areAlike(profile, other, cosine))
        closest = { skill: other.skill, cosine };
    }
    if (!closest) return [];
    const { name } = closest.skill;
    const fix = `Merge them, or say here when to use ${name} instead.`;
    return [{ skill, field: skill.field.at('description'), message: `reads much like ${name}`, fix }];
  });
}

function areAlike(one: Profile, other: Profile, cosine: number): boolean {
  if (cosine < 0.3) return false;
  if (one.skill.description === other.skill.description && one.skill.description !== '') return true;
  // Skills that do different things to one subject share most words, yet models tell them apart.
  if (one.verb && other.verb && one.verb !== other.verb) return false;
  const setApart = Number(hasOwnSubject(one, other)) + Number(hasOwnSubject(other, one));
  if (cosine < (MIN_COSINES[setApart] ?? Number.POSITIVE_INFINITY)) return false;
  const [a, b] = [one.skill, other.skill];
  if (indexOfPhrase(a.description, b.name) >= 0 || indexOfPhrase(b.description, a.name) >= 0) return false;
  // Opposites, such as celsius_to_fahrenheit and fahrenheit_to_celsius, are easy to tell apart.
  return a.name.split(TO).reverse().join() !== b.name.split(TO).join();
}

/** "Update the labels" and "update the assignees" share most words, but each names its own subject. */
function hasOwnSubject({ subject }: Profile, { leading }: Profile): boolean {
  return subject.some((word) => !leading.includes(word));
}

function sharedTriggers({ skills }: LintInput): Issue[] {
  const uses = skills.flatMap((skill) => {
    const keywords = new Set(skill.triggerKeywords.map((word) => foldText(word).trim()));
    return Array.from(keywords, (keyword) => ({ skill, keyword }));
  });
  return [...groupBy(uses, ({ keyword }) => keyword).values()].flatMap(([first, ...others]) =>
    others.map(({ skill, keyword }) => ({
      skill,
      field: skill.field.at('trigger_keywords'),
      message: `shares the keyword "${keyword}" with ${first.skill.name}`,
      fix: 'Keep it in one of them, or make it more specific.',
    })),
  );
}

export const OVERLAP_RULES: Rule[] = [
  {
    id: 'confusable',
    severity: 'warning',
    reason: 'A model will pick between them at random.',
    check: confusable,
  },
  {
    id: 'shared-trigger',
    severity: 'warning',
    reason: 'The keyword cannot settle on either skill.',
    check: sharedTriggers,
  },
];
