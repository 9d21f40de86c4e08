import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Field } from '../config/field.ts';
import { findFiles, glob, type Source } from '../config/find-files.ts';
import { suggest } from '../config/input-error.ts';
import { readDocuments } from '../config/read-file.ts';
import { refuseDuplicateNames } from './read-skill.ts';
import type { Library, Skill } from './skill.ts';
import { isDefinitionFile, isRegistry, readSkillFile } from './skill-file.ts';

export function loadLibrary(sources: Source[]): Library {
  const all = findFiles(sources, ['**/*.{yaml,yml,json}'])
    .filter(
      ({ path, named }) => named || isDefinitionFile(path) || !/[\\/](tests|fixtures)$/.test(dirname(path)),
    )
    .flatMap(readSkillFile);

  // A registry is generated from the YAML files, so where both define a skill the YAML is newer.
  const inYaml = new Set(all.filter(isFromYaml).map(({ name }) => name));
  const skills = refuseDuplicateNames(
    all.filter(({ name, field }) => !(isRegistry(field.origin.file) && inYaml.has(name))),
  );

  const byFolder = new Map<string, Skill[]>();
  for (const skill of skills.filter((one) => isFromYaml(one) || isRegistry(one.field.origin.file))) {
    const folder = dirname(skill.field.origin.file);
    byFolder
      .set(folder, byFolder.get(folder) ?? [])
      .get(folder)
      ?.push(skill);
  }
  return { skills, suites: [...byFolder].flatMap(([folder, owners]) => readTests(folder, owners)) };
}

function isFromYaml({ field }: Skill): boolean {
  return /\.ya?ml$/i.test(field.origin.file);
}

/** Hands golden samples to their skills, and returns the suites. */
function readTests(folder: string, owners: Skill[]): Field[] {
  const tests = join(folder, 'tests');
  const documents = existsSync(tests) ? glob(['*.{yaml,yml}'], tests).flatMap(readDocuments) : [];
  for (const document of documents.filter(({ value }) => Array.isArray(value))) {
    for (const sample of document.list()) addSample(sample, owners);
  }
  return documents.filter(({ value }) => !Array.isArray(value));
}

function addSample(field: Field, owners: Skill[]): void {
  field.only(['skill', 'arguments', 'result', 'error', 'description']);
  const name = owners.length === 1 && !field.has('skill') ? owners[0]?.name : field.at('skill').text();
  const names = owners.map((owner) => owner.name);
  const skill =
    owners.find((owner) => owner.name === name) ??
    field.at('skill').fail(`no skill "${name}" is defined beside this file`, suggest(name ?? '', names));
  if (field.has('result') === field.has('error')) {
    field.fail('a golden sample needs either "result" or "error"', 'Give exactly one of them.');
  }
  skill.samples.push({
    arguments: field.at('arguments').given?.object() ?? {},
    fails: field.has('error'),
    result: field.at('result').value,
    field,
  });
}
