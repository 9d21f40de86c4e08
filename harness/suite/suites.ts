import { type Field, refuseDuplicates } from '../config/field.ts';
import { findFiles, type Source } from '../config/find-files.ts';
import { InputError } from '../config/input-error.ts';
import { isJsonLines } from '../config/parse-json.ts';
import { readDocuments } from '../config/read-file.ts';
import type { Library, Skill } from '../skill/skill.ts';
import { allSkills, type Case } from './case.ts';
import { offered, readCase } from './read-case.ts';

const ADD_A_CASE = 'Add one under "cases:", such as {id: hello, user: Hello, expect: {calls: []}}.';

export function loadCases(sources: Source[], library: Library): Case[] {
  const files = findFiles(sources, ['**/*.{yaml,yml,json,jsonl,ndjson}']).map(({ path }) => path);
  const listed = new Set(files);
  const ownSuites = library.suites.filter((suite) => !listed.has(suite.origin.file));
  const cases = [
    ...files.flatMap((file) => readSuiteFile(file, library.skills)),
    ...ownSuites.flatMap((suite) => readSuite(suite, library.skills)),
  ];

  refuseDuplicates(
    'case id',
    cases.map(({ id, field }) => [id, field.at('id')]),
  );
  return cases;
}

function readSuiteFile(file: string, library: Skill[]): Case[] {
  const documents = readDocuments(file);
  if (documents.length === 0) throw new InputError('the suite has no cases', ADD_A_CASE, { file, line: 1 });
  if (isJsonLines(file)) return documents.map((line) => readCase(line, { library, ignore: [] }));
  return documents.flatMap((document) => readSuite(document, library));
}

function readSuite(document: Field, library: Skill[]): Case[] {
  const isBareList = Array.isArray(document.value);
  const list = isBareList ? document : document.only(['cases', 'ignore', 'name', 'description']).at('cases');
  const entries = list.given?.list().filter((entry) => entry.given) ?? [];
  if (entries.length === 0) list.fail('the suite has no cases', ADD_A_CASE);

  const ignored = document.at('ignore').oneOrMany();
  const ignore = ignored.map((entry) => entry.text());
  const cases = entries.map((entry) => readCase(entry, { library, ignore }));
  if (ignored.length > 0) {
    const skills = allSkills(library, cases);
    for (const entry of ignored) offered(entry.text(), entry, skills);
  }
  return cases;
}
