import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Field } from '../config/field.ts';
import { findFiles, glob, type Source } from '../config/find-files.ts';
import { groupBy } from '../config/group-by.ts';
import { suggest } from '../config/input-error.ts';
import { readDocuments } from '../config/read-file.ts';
import { refuseDuplicateNames } from './read-skill.ts';
import type { GoldenSample, Library, Skill } from './skill.ts';
import { GENERATED_KEY, isDefinitionFile, isRegistry, readSkillFile } from './skill-file.ts';

export function loadLibrary(sources: Source[]): Library {
  const all = findFiles(sources, ['**/*.{yaml,yml,json}'])
    .filter(
      ({ path, named }) => named || isDefinitionFile(path) || !/[\\/](tests|fixtures)$/.test(dirname(path)),
    )
    .flatMap(readSkillFile);

  // A registry is generated from the other files, so they are newer, and a skill that they have lost is gone.
  const isCopy = ({ field }: Skill): boolean => isRegistry(field.origin.file) || field.has(GENERATED_KEY);
  const elsewhere = new Set(all.filter((skill) => !isCopy(skill)).map(({ name }) => name));
  const isOutdated = (skill: Skill): boolean =>
    isCopy(skill) && (elsewhere.has(skill.name) || (elsewhere.size > 0 && skill.field.has(GENERATED_KEY)));
  const skills = refuseDuplicateNames(all.filter((skill) => !isOutdated(skill)));

  const byFolder = groupBy(skills, ({ field }) => dirname(field.origin.file));
  return { skills, suites: [...byFolder].flatMap(([folder, owners]) => readTests(folder, owners)) };
}

function isFromYaml({ field }: Skill): boolean {
  return /\.ya?ml$/i.test(field.origin.file);
}

/** Hands golden samples to their skills, and returns the suites. */
function readTests(folder: string, owners: Skill[]): Field[] {
  const tests = join(folder, 'tests');
  // A tool list often lies in a project's root, where `tests` holds other things too.
  const isOurs = (document: Field): boolean =>
    owners.some(isFromYaml) ||
    document.has('cases') ||
    ['skill', 'arguments'].some((key) => document.at(0).has(key));
  const documents = existsSync(tests)
    ? glob(['*.{yaml,yml}'], tests).flatMap(readDocuments).filter(isOurs)
    : [];
  for (const document of documents.filter(({ value }) => Array.isArray(value))) {
    for (const sample of document.list()) addSample(sample, owners);
  }
  return documents.filter(({ value }) => !Array.isArray(value));
}

function addSample(field: Field, owners: Skill[]): void {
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

function readCall(field: Field, owners: Skill[]): GoldenSample['before'][number] {
  const names = owners.map((owner) => owner.name);
  const name = owners.length === 1 && !field.has('skill') ? (names[0] as string) : field.at('skill').text();
  const skill =
    owners.find((owner) => owner.name === name) ??
    field.at('skill').fail(`no skill "${name}" is defined beside this file`, suggest(name, names));
  return { skill, arguments: field.at('arguments').given?.object() ?? {} };
}
