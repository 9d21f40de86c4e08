import type { JsonObject, Path } from '../base/json.ts';
import { sumOf } from '../base/lists.ts';
import { subschemas } from '../schema/walk.ts';
import type { Skill } from '../skill/skill.ts';
import { eachSkill, type Found, type Issue, type LintInput, listFound, type Rule } from './rule.ts';
import type { Target } from './targets.ts';

const MAX_TOOLS = 128;
const MAX_AZURE_DESCRIPTION = 1024;
const STRICT_LIMITS = { properties: 5000, levels: 10, choices: 1000 };

const ROOT_KEYWORDS: Partial<Record<Target, string[]>> = {
  OpenAI: ['oneOf', 'anyOf', 'allOf', 'enum', 'not'],
  Anthropic: ['oneOf', 'anyOf', 'allOf'],
};
const NOT_IN_STRICT: Partial<Record<Target, string[]>> = {
  OpenAI: [
    'allOf',
    'oneOf',
    'not',
    'if',
    'patternProperties',
    'propertyNames',
    'prefixItems',
    'uniqueItems',
    'contains',
  ],
  Anthropic: ['oneOf', 'not'],
};
const NOT_IN_GEMINI = ['$schema', 'additionalProperties', 'propertyNames', 'const'];

interface Refusal {
  path: Path;
  what: string;
  fix: string;
}

/** An unknown server is checked against OpenAI's limits, but gets only warnings. */
function apiOf({ target }: LintInput): { api: Target; severity: Issue['severity'] } {
  return { api: !target || target === 'Azure' ? 'OpenAI' : target, severity: target ? 'error' : 'warning' };
}

function refusalRule(id: string, find: (skill: Skill, api: Target) => Refusal[]): Rule {
  const check = eachSkill((skill, input) => {
    const { api, severity } = apiOf(input);
    return find(skill, api).map(({ path, what, fix }) => ({
      field: skill.parameters.locate(path),
      message: `${input.target ?? api} refuses ${what}`,
      fix,
      severity,
    }));
  });
  return { id, severity: 'error', reason: 'One refused schema fails every request that offers it.', check };
}

function rootKeywordRefusals({ parameters }: Skill, api: Target): Refusal[] {
  return (ROOT_KEYWORDS[api] ?? [])
    .filter((keyword) => keyword in parameters.json)
    .map((keyword) => ({
      path: [keyword],
      what: `"${keyword}" at the top of the parameters`,
      fix: 'Move it under a property, or split the skill.',
    }));
}

function strictModeRefusals({ parameters, strict }: Skill, api: Target): Refusal[] {
  const banned = strict && NOT_IN_STRICT[api];
  if (!banned) return [];
  const parts = [...subschemas(parameters.json, [])];
  const refusals = parts.flatMap(([path, json]) => {
    const refusal = (what: string, fix: string): Refusal => ({ path, what: `${what} in strict mode`, fix });
    const required = json.required as string[] | undefined;
    const optional = Object.keys(json.properties ?? {}).filter(
      (name) => api === 'OpenAI' && !required?.includes(name),
    );
    const isOpen = [json.type].flat().includes('object') && json.additionalProperties !== false;
    const hasMinItems = api === 'Anthropic' && Number(json.minItems) > 1;
    return listFound([
      ...banned.map((keyword) => keyword in json && refusal(`"${keyword}"`, 'Remove it, or drop "strict".')),
      isOpen && refusal('an open object', 'Add additionalProperties: false'),
      optional.length > 0 && refusal(`optional ${optional.join(', ')}`, 'Require each, and let it be null.'),
      hasMinItems && refusal('"minItems" over 1', 'Lower it, or drop "strict".'),
    ]);
  });
  return api === 'OpenAI' ? [...refusals, ...sizeRefusals(parts)] : refusals;
}

function sizeRefusals(parts: [Path, JsonObject][]): Refusal[] {
  const count = (keyword: string): number =>
    sumOf(parts, ([, json]) => Object.keys(json[keyword] ?? {}).length);
  const levels = parts.reduce(
    (most, [path]) => Math.max(most, path.filter((step) => step === 'properties').length),
    0,
  );
  const sizes = { properties: count('properties'), levels, choices: count('enum') };
  return (['properties', 'levels', 'choices'] as const)
    .filter((name) => sizes[name] > STRICT_LIMITS[name])
    .map((name) => ({
      path: [],
      what: `over ${STRICT_LIMITS[name]} ${name} in strict mode`,
      fix: 'Make the schema smaller, or drop "strict".',
    }));
}

/** These limits are reported for some endpoints or versions only, so they are never errors. */
function possibleRefusals({ parameters, description, field }: Skill, { target }: LintInput): Found {
  if (target === 'Azure' && description.length > MAX_AZURE_DESCRIPTION) {
    const message = `Azure may refuse a description of ${description.length} characters`;
    return { field: field.at('description'), message, fix: `Cut it to ${MAX_AZURE_DESCRIPTION}.` };
  }
  const parts = target === 'Gemini' ? [...subschemas(parameters.json, [])].map(([, json]) => json) : [];
  const used = NOT_IN_GEMINI.filter((keyword) => parts.some((json) => keyword in json));
  if (parts.some(({ type, items }) => type === 'array' && !items)) used.push('an array without items');
  const message = `Gemini may refuse ${used.join(', ')}`;
  return used.length > 0 && { field: parameters.field, message, fix: 'Write the schema without them.' };
}

export const API_RULES: Rule[] = [
  {
    id: 'api-too-many-tools',
    severity: 'error',
    reason: 'Every request is refused.',
    check(input) {
      const { api, severity } = apiOf(input);
      const field = input.skills[MAX_TOOLS]?.field;
      const message = `${input.target ?? api} takes ${MAX_TOOLS} tools, and each request offers ${input.offered}`;
      return field && api === 'OpenAI' && input.offered > MAX_TOOLS
        ? [{ field, message, fix: 'Set agent.router, or split the library.', severity }]
        : [];
    },
  },
  refusalRule('api-root-union', rootKeywordRefusals),
  refusalRule('api-strict', strictModeRefusals),
  {
    id: 'api-doubtful',
    severity: 'warning',
    reason: 'Some versions of the API fail every request that offers it.',
    check: eachSkill(possibleRefusals),
  },
  {
    id: 'api-name',
    severity: 'note',
    reason: 'skillgauge sends it under another name, but your own agent may not.',
    check: eachSkill(
      ({ name, field }) =>
        !/^[A-Za-z0-9_-]{1,64}$/.test(name) && {
          field: field.at('name'),
          message: 'has a name that OpenAI refuses',
          fix: 'Keep to 64 letters, digits, "_" and "-".',
        },
    ),
  },
];
