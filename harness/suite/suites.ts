import { type Field, refuseDuplicates } from '../base/files/field.ts';
import type { PathPattern } from '../base/files/find-files.ts';
import type { Library } from '../skill/library.ts';
import type { Skill } from '../skill/skill.ts';
import { allSkills, type Case } from './case.ts';
import { idAssigner } from './draft.ts';
import { findOfferedSkill, readCase } from './read-case.ts';
import { readSuiteFiles } from './suite-files.ts';

/** A suite as written, before its cases are read against a library. */
export interface SuiteEntries {
  entries: Field[];
  ignored: Field[];
}

export function loadCases(paths: PathPattern[], library: Library): Case[] {
  const cases = findSuites(paths, library).flatMap((suite) => readSuite(suite, library.skills));
  refuseDuplicates(
    'case id',
    cases.map(({ id, field }) => [id, field.at('id')]),
  );
  return cases;
}

export function findSuites(paths: PathPattern[], library: Library): SuiteEntries[] {
  const drafts = readSuiteFiles(paths, library).filter(({ cases }) => cases.length > 0);
  const withId = idAssigner(drafts.flatMap(({ cases }) => cases));
  return drafts.map(({ cases, ignored = [] }) => ({ entries: cases.map(withId), ignored }));
}

function readSuite({ entries, ignored }: SuiteEntries, library: Skill[]): Case[] {
  const ignore = ignored.map((entry) => entry.text());
  const cases = entries.map((entry) => readCase(entry, { library, ignore }));
  if (ignored.length > 0) {
    const skills = allSkills(library, cases);
    for (const entry of ignored) findOfferedSkill(entry.text(), entry, skills);
  }
  return cases;
}
