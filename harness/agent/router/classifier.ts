import { clip } from '../../config/json.ts';
import { foldText, indexOfPhrase } from '../../config/words.ts';
import type { Model } from '../../model/model.ts';
import { Toolset } from '../../model/toolset.ts';
import type { Skill } from '../../skill/skill.ts';

/** Asks a model which groups the conversation needs, and offers their skills. */
export async function classify(
  skills: Skill[],
  said: string[],
  model: Model,
  sample: number,
): Promise<{ skills: Skill[]; tokens?: number }> {
  const groups = new Map<string, string[]>();
  for (const { group, name, description } of skills) {
    const gist = clip(description.split(/(?<=[.!?])\s|(?<=[。！？])|\n/)[0] ?? '', 80);
    groups.set(group, [...(groups.get(group) ?? []), `${name} (${gist})`]);
  }
  const catalogue = [...groups].map(([group, members]) => `- ${group}: ${members.join(', ')}`).join('\n');
  const system = `Which of these groups of skills does the user's last message need?\n${catalogue}\nReply with only the names of the groups, or "none".`;
  const { text, usage } = await model.reply({
    messages: [
      { role: 'system', text: system },
      { role: 'user', text: said.join('\n') },
    ],
    tools: Toolset.empty,
    sample,
  });

  // Longest first, and each is then struck out, so that "data-export" does not also name "data".
  let rest = foldText(text);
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
