import { basename, dirname } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { type Field, refuseDuplicates } from '../base/files/field.ts';
import { isObject } from '../base/json.ts';
import { readGuardrails } from './guardrails.ts';
import { readParameters, readReturns } from './parameters.ts';
import { KINDS, RISKS, type Skill, type SkillFormat } from './skill.ts';

export const SCHEMA_KEYS = ['parameters', 'input_schema', 'inputSchema'];

// Teams keep their own keys in definitions, so only typos of these keys, which change behaviour, are refused.
const BEHAVIOUR_KEYS = [
  ...SCHEMA_KEYS,
  'name',
  'description',
  'returns',
  'risk',
  'execute',
  'timeout',
  'retry',
  'retry_pause',
  'idempotent',
  'fallback',
  'result_formatter',
  'max_result_chars',
  'trigger_keywords',
];
/** Every key that skillgauge reads. */
export const DEFINITION_KEYS = [
  ...BEHAVIOUR_KEYS,
  'version',
  'author',
  'group',
  'kind',
  'requires',
  'strict',
  'validate',
];
const SYNONYMS = new Map([
  ...['params', 'args', 'arguments', 'inputs'].map((key) => [key, 'parameters'] as const),
  ['retries', 'retry'],
  ['max_retries', 'retry'],
  ['timeout_seconds', 'timeout'],
  ['risk_level', 'risk'],
]);

/** Reads a skill.yaml entry, or an OpenAI, Anthropic or MCP tool. */
export function readSkill(entry: Field, keyedName?: string): Skill {
  const field = entry.has('function') && isObject(entry.at('function').value) ? entry.at('function') : entry;
  const schemaKey = SCHEMA_KEYS.find((key) => field.has(key));
  refuseMisspeltKeys(field, schemaKey);
  if (!field.has('name') && field.has('type') && field.at('type').value !== 'function') {
    field.fail(`a "${field.at('type').value}" tool is not a function`, 'Remove it from the list under test.');
  }
  // The APIs let a tool go without a description, so a real tool list must load as it is.
  const isApiTool =
    field !== entry || entry.at('type').value === 'function' || (schemaKey ?? 'parameters') !== 'parameters';
  const description = field.at('description');
  const returns = field.at(field.has('outputSchema') ? 'outputSchema' : 'returns');
  const keywords = field.at('trigger_keywords').oneOrMany();
  const format = formatOf(entry);
  const risk = field.at('risk').given?.choice(RISKS) ?? (format === 'mcp' ? annotatedRisk(field) : undefined);
  const traits = { kind: field.at('kind').given?.choice(KINDS), risk };

  return {
    name: field.has('name') || keyedName === undefined ? field.at('name').text().trim() : keyedName,
    description: isApiTool && !description.value ? '' : description.text().trim(),
    format,
    parameters: readParameters(field.at(schemaKey ?? 'parameters')),
    strict: field.at('strict').given?.flag(),
    returns: returns.given && readReturns(returns),
    group: field.at('group').given?.text() ?? basename(dirname(field.origin.file)),
    version: field.at('version').given?.text(),
    ...traits,
    triggerKeywords: keywords.map((keyword) => keyword.text()),
    requires: field.at('requires').oneOrMany(),
    guardrails: readGuardrails(field, traits),
    samples: [],
    field,
  };
}

/** MCP takes a tool as destructive unless its annotations say otherwise. */
function annotatedRisk(tool: Field): Skill['risk'] {
  const hint = (name: string): unknown => tool.at('annotations', name).value;
  return hint('readOnlyHint') === true ? 'read' : hint('destructiveHint') === false ? 'write' : 'dangerous';
}

export function formatOf(entry: Field): Exclude<SkillFormat, 'markdown'> {
  if (isObject(entry.at('function').value)) return 'chat';
  if (entry.at('type').value === 'function') return 'responses';
  if (entry.has('input_schema')) return 'anthropic';
  if (entry.has('inputSchema')) return 'mcp';
  const isBare = Object.keys(entry.object()).every((key) =>
    ['name', 'description', 'parameters', 'strict'].includes(key),
  );
  return isBare && /\.json$/i.test(entry.origin.file) ? 'function' : 'skill';
}

export function refuseDuplicateNames(skills: Skill[]): Skill[] {
  refuseDuplicates(
    'skill name',
    skills.map(({ name, field }) => [name, field.at('name')]),
  );
  return skills;
}

function refuseMisspeltKeys(field: Field, schemaKey: string | undefined): void {
  for (const key of Object.keys(field.object()).filter((name) => !BEHAVIOUR_KEYS.includes(name))) {
    const isTypoOf = (known: string): boolean =>
      distance(key.toLowerCase(), known.toLowerCase()) <= (known.length > 7 ? 2 : known.length > 4 ? 1 : 0);
    const meant = SYNONYMS.get(key) ?? BEHAVIOUR_KEYS.find(isTypoOf);
    if (meant === undefined || field.has(meant) || (schemaKey && SCHEMA_KEYS.includes(meant))) continue;
    field.at(key).fail(`unknown key "${key}"`, `Did you mean "${meant}"?`);
  }
}
