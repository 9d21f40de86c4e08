import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Field } from '../base/files/field.ts';
import { findFiles, glob, type PathPattern } from '../base/files/find-files.ts';
import { readDocuments } from '../base/files/read-file.ts';
import { suggest } from '../base/input-error.ts';
import { isObject } from '../base/json.ts';
import { groupBy } from '../base/lists.ts';
import { refuseDuplicateNames } from './read-skill.ts';
import { byName, type GoldenSample, type Library, type Skill } from './skill.ts';
import { GENERATED_KEY, isDefinitionFile, isRegistry, readSkillFile } from './skill-file.ts';
import { isSkillMd, readSkillMd } from './skill-md.ts';

export const LIBRARY_FILES = ['**/*.{yaml,yml,json}', '**/SKILL.md'];

/** `served` are the tools of MCP servers, which come last. */
export function loadLibrary(sources: PathPattern[], served: Skill[] = []): Library {
  const files = findFiles(sources, LIBRARY_FILES);
  const homes = new Set(
    files.filter(({ path, named }) => isSkillMd(path) && !named).map(({ path }) => dirname(path)),
  );
  const isBundled = (path: string): boolean =>
    path !== dirname(path) && (homes.has(dirname(path)) || isBundled(dirname(path)));
  const isOwnFile = (path: string): boolean =>
    isSkillMd(path) ||
    (isBundled(path)
      ? /^skill\.ya?ml$/i.test(basename(path))
      : isDefinitionFile(path) || !/[\\/](tests|fixtures)$/.test(dirname(path)));
  const all = withoutTwins(
    files
      .filter(({ path, named }) => named || isOwnFile(path))
      .flatMap((file) => (isSkillMd(file.path) ? readSkillMd(file.path) : readSkillFile(file)))
      .filter((skill) => !isNamedSuite(skill)),
  );

  // A registry is generated from the other files, so they are newer, and a skill that they have lost is gone.
  const isCopy = ({ field }: Skill): boolean => isRegistry(field.origin.file) || field.has(GENERATED_KEY);
  const elsewhere = new Set([...all.filter((skill) => !isCopy(skill)), ...served].map(({ name }) => name));
  const isOutdated = (skill: Skill): boolean =>
    isCopy(skill) && (elsewhere.has(skill.name) || (elsewhere.size > 0 && skill.field.has(GENERATED_KEY)));
  const written = all.filter((skill) => !isOutdated(skill));
  const skills = refuseDuplicateNames([...written, ...served]);

  const byFolder = groupBy(written, ({ field }) => dirname(field.origin.file));
  return { skills, suites: [...byFolder].flatMap(([folder, owners]) => readTests(folder, owners)) };
}

/** A suite may have a name and a description, as a skill does. */
function isNamedSuite({ field }: Skill): boolean {
  const { file } = field.origin;
  const hasTests = ['cases', 'evals', 'queries'].some((key) => Array.isArray(field.at(key).value));
  return hasTests && !isSkillMd(file) && !isDefinitionFile(file) && /[\\/](evals?|tests)[\\/]/i.test(file);
}

/** One SKILL.md is often linked or copied for each client, or only documents the skill.yaml beside it. */
function withoutTwins(skills: Skill[]): Skill[] {
  const folderOf = ({ field }: Skill): string => dirname(field.origin.file);
  const defined = new Set(
    skills
      .filter((skill) => !skill.instructions && /^skill\./i.test(basename(skill.field.origin.file)))
      .map(folderOf),
  );
  const namesakes = groupBy(skills, ({ name }) => name);
  return skills.filter((skill) => {
    if (!skill.instructions) return true;
    const twin = namesakes
      .get(skill.name)
      ?.find(
        (other) =>
          other.description === skill.description && other.instructions?.body === skill.instructions?.body,
      );
    return twin === skill && !defined.has(folderOf(skill));
  });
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
  const named = byName(owners);
  // A trigger set is a list too, and is read with the suites.
  const isTriggerRow = ({ value }: Field): boolean =>
    isObject(value) && Object.keys(value).some((key) => /^should.?trigger$/i.test(key));
  for (const document of documents.filter(
    (one) => Array.isArray(one.value) && !one.list().some(isTriggerRow),
  )) {
    for (const sample of document.list()) addSample(sample, named);
  }
  return documents.filter(({ value }) => !Array.isArray(value));
}

function addSample(field: Field, owners: Map<string, Skill>): void {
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
