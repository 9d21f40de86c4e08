import { groupBy } from '../../base/lists.ts';
import { foldText, indexOfPhrase } from '../../base/words.ts';
import { withoutThinking } from '../../model/api/repair.ts';
import type { Model } from '../../model/model.ts';
import { Toolset } from '../../model/toolset.ts';
import { firstSentenceOf, type Skill } from '../../skill/skill.ts';

const MAX_CHOICE_CHARS = 200;

/** Asks a model which groups the conversation needs, and offers their skills. */
export async function classify(
  skills: Skill[],
  said: string[],
  model: Model,
  sample: number,
): Promise<{ skills: Skill[]; tokens?: number }> {
  const groups = groupBy(skills, ({ group }) => group);
  const catalogue = [...groups]
    .map(
      ([group, members]) =>
        `- ${group}: ${members.map((skill) => `${skill.name} (${firstSentenceOf(skill)})`).join(', ')}`,
    )
    .join('\n');
  // The message is quoted inside a question, because a small model would otherwise just answer it.
  const question = `Groups of skills:\n${catalogue}\n\nA user wrote: ${said.map((text) => JSON.stringify(text)).join(', then ')}\n\nDo not answer the user. Which groups does the last message need? Reply with only their names, or "none".`;
  const { text, usage, defect } = await model.reply({
    messages: [{ role: 'user', text: question }],
    tools: Toolset.empty,
    sample,
  });

  // A long reply may mention a group such as "data" by chance, so only a short one counts as a choice.
  const choice = withoutThinking(text);
  const isChoice = !defect && choice.length <= MAX_CHOICE_CHARS;

  // The longest names are matched and removed first, so that "data-export" does not also match "data".
  let rest = isChoice ? foldText(choice) : '';
  const picked = [...groups.keys()]
    .sort((a, b) => b.length - a.length)
    .filter((group) => {
      const named = indexOfPhrase(rest, foldText(group)) >= 0;
      if (named) rest = rest.replaceAll(foldText(group), ' ');
      return named;
    });
  return {
    skills: skills.filter(({ group }) => picked.includes(group)),
    tokens: usage && usage.input + usage.output,
  };
}
