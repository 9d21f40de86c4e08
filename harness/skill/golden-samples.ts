import type { Field } from '../base/files/field.ts';
import { suggest } from '../base/input-error.ts';
import type { GoldenSample, Skill } from './skill.ts';

/** Reads a golden sample, and adds it to the skill that it calls. */
export function addGoldenSample(field: Field, owners: Map<string, Skill>): void {
  field.only(['skill', 'arguments', 'result', 'error', 'before', 'description']);
  if (field.has('result') === field.has('error')) {
    field.fail('a golden sample needs either "result" or "error"', 'Give exactly one of them.');
  }
  const { skill, arguments: args } = readCall(field, owners);
  const before = field
    .at('before')
    .oneOrMany()
    .map((call) => readCall(call.only(['skill', 'arguments']), owners));
  skill.samples.push({ arguments: args, before, fails: field.has('error'), field });
}

function readCall(field: Field, owners: Map<string, Skill>): GoldenSample['before'][number] {
  const [first = ''] = owners.keys();
  const name = owners.size === 1 && !field.has('skill') ? first : field.at('skill').text();
  const skill =
    owners.get(name) ??
    field
      .at('skill')
      .fail(`no skill "${name}" is defined beside this file`, suggest(name, [...owners.keys()]));
  return { skill, arguments: field.at('arguments').given?.object() ?? {} };
}
