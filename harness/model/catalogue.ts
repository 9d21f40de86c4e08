import { Field } from '../base/files/field.ts';
import { readSkill } from '../skill/read-skill.ts';
import type { Skill } from '../skill/skill.ts';

// These words are part of the recordings' keys, so changing them orphans recordings.
const purposeOf = (tool: string): string =>
  `Use a skill. Skills are not functions: when a request matches a skill's description, call ${tool} with that skill's name, before anything else. When none matches, do not call it.`;

export const ACTIVATION_TOOL = 'activate_skill';

/** What a model is shown of a SKILL.md before it asks for the rest. */
export function catalogueEntry({ name, shownAs = name, description, instructions }: Skill): string {
  return `- ${shownAs}: ${[description, instructions?.whenToUse].filter(Boolean).join(' ').replaceAll('\n', '\n  ')}`;
}

export function catalogueOf(skills: Skill[]): string {
  return `<available_skills>\n${skills.map(catalogueEntry).join('\n')}\n</available_skills>`;
}

/** The one tool that a model calls to use any of these skills. */
export function activationTool(name: string, skills: Skill[], includesCatalogue: boolean): Skill {
  const choice = {
    type: 'string',
    enum: skills.map((skill) => skill.shownAs ?? skill.name),
    description: "The skill's name",
  };
  return readSkill(
    Field.of({
      name,
      description: includesCatalogue ? `${purposeOf(name)}\n\n${catalogueOf(skills)}` : purposeOf(name),
      parameters: { type: 'object', properties: { name: choice }, required: ['name'] },
    }),
  );
}
