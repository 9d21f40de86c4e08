import { groupBy } from '../config/group-by.ts';
import { foldText, indexOfPhrase } from '../config/words.ts';
import type { Skill } from '../skill/skill.ts';
import { type Profile, profilesOf } from './profile.ts';
import type { Issue, LintInput, Rule } from './rule.ts';

/** The cosine at which two skills count as alike, by how many of them have a name that sets them apart. */
const ALIKE = [0.65, 0.8];

function confusable({ skills }: LintInput): Issue[] {
  const profiles = profilesOf(skills);
  const holders = new Map<string, { at: number; weight: number }[]>();
  return profiles.flatMap((profile, index): Issue[] => {
    const { skill, weights } = profile;
    const cosines = new Float64Array(index);
    for (const [term, weight] of weights) {
      const earlier = holders.get(term) ?? [];
      for (const other of earlier) (cosines[other.at] as number) += weight * other.weight;
      holders.set(term, earlier);
      earlier.push({ at: index, weight });
    }
    // Only the closest is named, or a family of ten would give 45 findings.
    let closest: { rival: Skill; cosine: number } | undefined;
    for (const [at, cosine] of cosines.entries()) {
      const other = profiles[at] as Profile;
      if (cosine > (closest?.cosine ?? 0) && areAlike(profile, other, cosine))
        closest = { rival: other.skill, cosine };
    }
    if (!closest) return [];
    const { name } = closest.rival;
    return [
      {
        skill,
        field: skill.field.at('description'),
        message: `reads much like ${name}`,
        fix: `Merge them, or say here when to use ${name} instead.`,
      },
    ];
  });
}

function areAlike(one: Profile, other: Profile, cosine: number): boolean {
  if (cosine < 0.3) return false;
  if (one.skill.description === other.skill.description && one.skill.description !== '') return true;
  const pairs = [
    [one, other],
    [other, one],
  ] as const;
  // Skills that do different things to one subject share most words, yet models tell them apart.
  if (one.verb && other.verb && one.verb !== other.verb) return false;
  if (pairs.some(([a, b]) => indexOfPhrase(a.skill.description, b.skill.name) >= 0)) return false;
  // As with celsius_to_fahrenheit and its reverse.
  if (
    one.skill.name
      .split(/_?to_?/i)
      .reverse()
      .join() === other.skill.name.split(/_?to_?/i).join()
  )
    return false;
  // "Update the labels" and "update the assignees" share most words, but each names its own subject.
  const setApart = pairs.filter(([a, b]) => a.subject.some((word) => !b.leading.includes(word))).length;
  return cosine >= (ALIKE[setApart] ?? Number.POSITIVE_INFINITY);
}

function sharedTriggers({ skills }: LintInput): Issue[] {
  const uses = skills.flatMap((skill) =>
    [...new Set(skill.triggerKeywords.map((word) => foldText(word).trim()))].map((keyword) => ({
      skill,
      keyword,
    })),
  );
  return [...groupBy(uses, ({ keyword }) => keyword).values()].flatMap(([first, ...others]) =>
    others.map(({ skill, keyword }) => ({
      skill,
      field: skill.field.at('trigger_keywords'),
      message: `shares the keyword "${keyword}" with ${first.skill.name}`,
      fix: 'Keep it in one of them, or make it more specific.',
    })),
  );
}

export const RIVAL_RULES: Rule[] = [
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
