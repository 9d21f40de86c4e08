import type { Skill } from '../skill/skill.ts';
import { eachSkill, type Found, type Rule } from './rule.ts';

interface Element {
  name: string;
  reason: string;
  has(skill: Skill): boolean;
  example: string;
}

const GUARDRAIL_KEYS = ['timeout', 'retry', 'fallback', 'idempotent', 'max_result_chars'];

/** The parts that a complete skill.yaml has. */
export const ELEMENTS: Element[] = [
  {
    name: 'risk',
    reason: 'Nothing tells a harmless skill from one that needs a confirmation.',
    has: ({ field }) => field.at('risk').given !== undefined,
    example: 'risk: read, write or dangerous',
  },
  {
    name: 'version',
    reason: 'Callers cannot tell when the skill has changed.',
    has: ({ version }) => version !== undefined,
    example: 'version: 1.0.0',
  },
  {
    name: 'author',
    reason: 'Nobody knows whom to ask when it breaks.',
    has: ({ field }) => field.at('author').given !== undefined,
    example: 'author: your-team',
  },
  {
    name: 'returns',
    reason: 'Its results cannot be checked.',
    has: ({ returns, kind }) => returns !== undefined || kind === 'interaction',
    example: 'returns: {type: object, properties: …}',
  },
  {
    name: 'triggers',
    reason: 'The keyword router cannot find it.',
    has: ({ triggerKeywords }) => triggerKeywords.length > 0,
    example: 'trigger_keywords: […]',
  },
  {
    name: 'guardrails',
    reason: 'Nothing says what happens when it is slow or down.',
    has: ({ field, kind }) => kind === 'interaction' || GUARDRAIL_KEYS.some((key) => field.at(key).given),
    example: 'timeout, retry or fallback',
  },
];

/** An API's tool list has no place for these, except that MCP gives the risk in annotations. */
function checkElement({ name, has, example }: Element, skill: Skill): Found {
  const { format, field } = skill;
  if (has(skill)) return undefined;
  if (format === 'skill') return { field, message: `has no ${name}`, fix: `Add ${example}` };
  const isHinted = ['readOnlyHint', 'destructiveHint'].some((hint) => field.at('annotations').has(hint));
  if (format !== 'mcp' || name !== 'risk' || isHinted) return undefined;
  const message = 'has no annotations, so clients take it as destructive';
  return { field, message, fix: 'Set readOnlyHint or destructiveHint under "annotations".' };
}

export const ELEMENT_RULES = ELEMENTS.map(
  (element): Rule => ({
    id: `missing-${element.name}`,
    severity: element.name === 'risk' ? 'warning' : 'note',
    reason: element.reason,
    check: eachSkill((skill) => checkElement(element, skill)),
  }),
);
