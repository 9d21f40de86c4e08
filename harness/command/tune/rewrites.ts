import { clip } from '../../base/json.ts';
import { withoutThinking } from '../../model/api/repair.ts';
import type { Model } from '../../model/model.ts';
import { Toolset } from '../../model/toolset.ts';
import type { Skill } from '../../skill/skill.ts';
import type { Mistake } from './mistakes.ts';

const MOST_MISTAKES = 12;
const MOST_RIVALS = 4;

/** Matches what a model says around its answer, which must not end up in a skill's file. */
const CHATTER =
  /^(?:sure|certainly|okay|here(?:'s| is)|I(?:'m| am| can))\b|^(?:好的|当然|以下是)|\*\*|let me know|(?:new|revised|rewritten) description/i;

// At temperature 0 a model repeats itself, so each rewrite is asked for in other words.
const STYLES = [
  'Change as little as you can.',
  'Write it afresh: what it does, when to use it, and when not to.',
];

/** A model's own versions of the description. Only a whole reply in plain text counts. */
export async function rewritesBy(
  writer: Model,
  skill: Skill,
  library: Skill[],
  mistakes: Mistake[],
): Promise<string[]> {
  const requests = (kind: Mistake['kind']): string[] =>
    mistakes
      .filter((one) => one.kind === kind)
      .slice(0, MOST_MISTAKES)
      .map(({ user }) => `- ${JSON.stringify(clip(user, 300))}`);
  const rivals = library
    .filter(({ name }) => mistakes.some(({ other }) => other === name))
    .slice(0, MOST_RIVALS)
    .map(({ name, description }) => `- ${name}: ${clip(description, 300)}`);
  const list = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [[title, ...lines].join('\n')] : [];
  const facts = [
    `A model chooses among tools by their descriptions. This is the description of ${skill.name}:\n${skill.description}`,
    ...list('It should be chosen for these requests, but was not:', requests('missed')),
    ...list('It was chosen for these requests, but should not be:', requests('stolen')),
    ...list('It was confused with these tools:', rivals),
  ];

  const rewrites: string[] = [];
  for (const style of STYLES) {
    const task = `Rewrite the description of ${skill.name} so that it is chosen correctly. ${style} Describe kinds of request rather than copying these, claim nothing new that it can do, and keep its language. Reply with only the new description.`;
    const { text, defect } = await writer.reply({
      messages: [{ role: 'user', text: [...facts, task].join('\n\n') }],
      tools: Toolset.empty,
      sample: 0,
    });
    const rewrite = unwrapped(withoutThinking(text));
    if (!defect && !CHATTER.test(rewrite)) rewrites.push(rewrite);
  }
  return rewrites;
}

function unwrapped(text: string): string {
  return text
    .replace(/^```\w*|```$/g, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/^(new )?description: ?/i, '')
    .replace(/^"([^"]*)"$/, '$1');
}
