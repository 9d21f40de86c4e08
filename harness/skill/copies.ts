import { basename } from 'node:path';
import { groupBy } from '../base/lists.ts';
import { folderOfSkill, type Skill } from './skill.ts';
import { GENERATED_KEY, isRegistry } from './skill-file.ts';

/** Drops the skills that only repeat another of `skills`, or one of the `served` MCP tools. */
export function withoutCopies(skills: Skill[], served: Skill[]): Skill[] {
  return withoutRegistryCopies(withoutSkillMdCopies(skills), served);
}

/** One SKILL.md is often linked or copied for each client, or only documents the skill.yaml beside it. */
function withoutSkillMdCopies(skills: Skill[]): Skill[] {
  const foldersWithDefinition = new Set(
    skills
      .filter((skill) => !skill.instructions && /^skill\./i.test(basename(skill.field.origin.file)))
      .map(folderOfSkill),
  );
  const sameName = groupBy(skills, ({ name }) => name);
  return skills.filter((skill) => {
    const { name, description, instructions } = skill;
    if (!instructions) return true;
    const original = sameName
      .get(name)
      ?.find((other) => other.description === description && other.instructions?.body === instructions.body);
    return original === skill && !foldersWithDefinition.has(folderOfSkill(skill));
  });
}

/** A registry is generated from the other files, so they win, and a skill that was deleted from them is dropped. */
function withoutRegistryCopies(skills: Skill[], served: Skill[]): Skill[] {
  const isCopy = ({ field }: Skill): boolean => isRegistry(field.origin.file) || field.has(GENERATED_KEY);
  const originals = new Set([...skills.filter((skill) => !isCopy(skill)), ...served].map(({ name }) => name));
  const isOutdated = (skill: Skill): boolean =>
    isCopy(skill) && (originals.has(skill.name) || (originals.size > 0 && skill.field.has(GENERATED_KEY)));
  return skills.filter((skill) => !isOutdated(skill));
}
