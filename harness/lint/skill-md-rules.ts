import { basename } from 'node:path';
import { Field } from '../base/files/field.ts';
import { nearest } from '../base/input-error.ts';
import { isObject } from '../base/json.ts';
import { folderOfSkill, type Instructions, type Skill } from '../skill/skill.ts';
import { eachSkill, type Found, type Rule } from './rule.ts';

// The limits of the Agent Skills specification, in characters.
const MAX_LENGTHS = { name: 64, description: 1024, compatibility: 500 };
const MAX_BODY_LINES = 500;
const SPECIFIED_KEYS = ['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'];

function rule(
  id: string,
  severity: Rule['severity'],
  reason: string,
  find: (skill: Skill, instructions: Instructions) => Found,
): Rule {
  const check = eachSkill((skill) => skill.instructions && find(skill, skill.instructions));
  return { id: `skill-md-${id}`, severity, reason, check };
}

function checkName(skill: Skill): Found {
  const field = skill.field.at('name');
  const [normal, folder] = [skill.name.normalize('NFKC'), basename(folderOfSkill(skill)).normalize('NFKC')];
  if (!field.given) return [{ field, message: 'has no name', fix: `Add "name: ${folder}".` }];
  const isLegal = /^[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)*$/u.test(normal) && normal === normal.toLowerCase();
  return [
    !isLegal && {
      field,
      message: 'has a name that the specification forbids',
      fix: 'Use lower-case letters and digits, with single hyphens between them.',
    },
    normal !== folder && {
      field,
      message: `lies in a folder of another name, ${folder}`,
      fix: 'Give both the same name.',
    },
  ];
}

function checkLengths({ field }: Skill): Found {
  return Object.entries(MAX_LENGTHS).map(([key, longest]) => {
    const { value } = field.at(key);
    const length = typeof value === 'string' ? [...value.trim()].length : 0;
    const message = `has a ${key} of ${length} characters`;
    return length > longest && { field: field.at(key), message, fix: `Cut it to ${longest}.` };
  });
}

function checkKeys({ field }: Skill): Found {
  const others = Object.keys(field.object()).filter((key) => !SPECIFIED_KEYS.includes(key));
  const misspelt = others.find((key) => nearest(key, SPECIFIED_KEYS));
  const meant = misspelt && nearest(misspelt, SPECIFIED_KEYS);
  const metadata = field.at('metadata').given;
  const isFlat =
    isObject(metadata?.value) && Object.values(metadata.value).every((value) => typeof value === 'string');
  return [
    others.length > 0 && {
      field: field.at(misspelt ?? (others[0] as string)),
      message: `has keys outside the specification: ${others.join(', ')}`,
      fix: meant
        ? `Is "${misspelt}" meant to be "${meant}"?`
        : 'Unless your client reads them, move them under "metadata".',
    },
    metadata &&
      !isFlat && {
        field: metadata,
        message: 'has metadata that is not a mapping of text to text',
        fix: 'Quote or flatten the values.',
      },
    ...['license', 'compatibility', 'allowed-tools'].map(
      (key) =>
        typeof field.at(key).given?.value === 'object' && {
          field: field.at(key),
          message: `has a "${key}" that is not text`,
          fix: 'Write it on one line.',
        },
    ),
  ];
}

function checkDescription({ description, field }: Skill): Found {
  const fix = 'Start the file with "---", "name: …", "description: …" and "---", each on a line.';
  return description === '' && { field: field.at('description'), message: 'has no description', fix };
}

function checkFrontmatter({ field }: Skill, { fault }: Instructions): Found {
  if (!fault) return undefined;
  return {
    field: new Field(undefined, { file: field.origin.file, lineOf: () => fault.line ?? 1 }),
    message: `has faulty frontmatter: ${fault.message}`,
    fix: 'Quote the value, and indent with plain spaces.',
  };
}

function checkBody({ field }: Skill, { body = '' }: Instructions): Found {
  if (body === '') return { field, message: 'has no instructions', fix: 'Write them under the frontmatter.' };
  const lines = body.split('\n').length;
  const fix = `Keep it under ${MAX_BODY_LINES}, and move details to files that it links to.`;
  return lines > MAX_BODY_LINES && { field, message: `has a body of ${lines} lines`, fix };
}

export const SKILL_MD_RULES: Rule[] = [
  rule('no-description', 'error', 'Clients skip such a skill, so no model ever sees it.', checkDescription),
  rule(
    'yaml',
    'warning',
    'Strict clients skip or misread the skill, and lenient ones may each read it differently.',
    checkFrontmatter,
  ),
  rule('name', 'warning', 'Validators refuse it, and clients disagree on what it is called.', checkName),
  rule('length', 'warning', 'Validators refuse it, and clients may cut it short.', checkLengths),
  rule('keys', 'note', 'Validators refuse them, though some clients read some.', checkKeys),
  rule('body', 'note', 'All of the body enters the context whenever the skill is used.', checkBody),
];
