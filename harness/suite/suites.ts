import { type Field, refuseDuplicates } from '../base/files/field.ts';
import { type FoundFile, findFiles, type PathPattern } from '../base/files/find-files.ts';
import { isJsonLines } from '../base/files/parse-json.ts';
import { readDocuments } from '../base/files/read-file.ts';
import { InputError } from '../base/input-error.ts';
import type { Library, Skill } from '../skill/skill.ts';
import { holdsCases, isTable, SUITE_EXTENSIONS, testFilesBeside } from './beside-skills.ts';
import { allSkills, type Case } from './case.ts';
import { readCsvSuite } from './csv-suite.ts';
import { type DraftCase, identifier } from './draft.ts';
import { offered, readCase } from './read-case.ts';
import { isProseEvals, isTriggerRow, triggerSetOf } from './trigger-files.ts';
import { readTriggerSet } from './trigger-set.ts';

const ADD_A_CASE = 'Add one under "cases:", such as {id: hello, user: Hello, expect: {calls: []}}.';

/** A suite as written, before its cases are read against a library. */
export interface SuiteEntries {
  entries: Field[];
  ignored: Field[];
}

export function loadCases(sources: PathPattern[], library: Library): Case[] {
  const cases = findSuites(sources, library).flatMap((suite) => readSuite(suite, library.skills));
  refuseDuplicates(
    'case id',
    cases.map(({ id, field }) => [id, field.at('id')]),
  );
  return cases;
}

export function findSuites(sources: PathPattern[], { skills, suites }: Library): SuiteEntries[] {
  const files = findFiles(sources, [`**/*.{${SUITE_EXTENSIONS.join()}}`]);
  const listed = new Set(files.map(({ path }) => path));
  const loaded = new Set(suites.map(({ origin }) => origin.file));
  const found = [
    ...files.flatMap((file) => suitesIn(file, skills)),
    ...suites.filter((suite) => !listed.has(suite.origin.file) && !triggerSetOf(suite)).map(entriesOf),
    ...testFilesBeside(skills, listed, loaded).flatMap((file) => suitesAmong(file, skills, loaded.has(file))),
  ];
  const entryOf = identifier(
    found.flatMap((suite) => (Array.isArray(suite) ? [] : suite.entries)),
    found.filter((suite) => Array.isArray(suite)).flat(),
  );
  return found.map((suite) => (Array.isArray(suite) ? { entries: suite.map(entryOf), ignored: [] } : suite));
}

/** A file that is no suite is refused, since passing over it could drop a suite that has a slip in it. */
function suitesIn({ path: file, named }: FoundFile, skills: Skill[]): (SuiteEntries | DraftCase[])[] {
  if (isTable(file)) return [readCsvSuite(file, skills)];
  const documents = readDocuments(file);
  if (documents.length === 0) throw new InputError('the suite has no cases', ADD_A_CASE, { file, line: 1 });
  if (isJsonLines(file)) return [suiteOfLines(file, documents, skills)];
  return documents.flatMap((document): (SuiteEntries | DraftCase[])[] => {
    const set = triggerSetOf(document);
    if (set) return [readTriggerSet(set, skills)];
    if (!isProseEvals(document)) return [entriesOf(document)];
    if (named)
      document.fail(
        'these evals are prose for a judge, and none says "should_trigger"',
        'Name a trigger set or a suite instead.',
      );
    return [];
  });
}

/** What else lies with a skill is not ours to judge. */
function suitesAmong(file: string, skills: Skill[], hasCasesLoaded: boolean): (SuiteEntries | DraftCase[])[] {
  if (isTable(file)) return [readCsvSuite(file, skills)];
  const documents = readDocuments(file);
  if (isJsonLines(file))
    return documents.some((row) => isTriggerRow(row) || holdsCases(row))
      ? [suiteOfLines(file, documents, skills)]
      : [];
  return documents.flatMap((document): (SuiteEntries | DraftCase[])[] => {
    const set = triggerSetOf(document);
    if (set) return [readTriggerSet(set, skills)];
    return !hasCasesLoaded && holdsCases(document) ? [entriesOf(document)] : [];
  });
}

function suiteOfLines(file: string, rows: Field[], skills: Skill[]): SuiteEntries | DraftCase[] {
  return rows.some(isTriggerRow) ? readTriggerSet({ file, rows }, skills) : { entries: rows, ignored: [] };
}

function entriesOf(document: Field): SuiteEntries {
  const isBareList = Array.isArray(document.value);
  const list = isBareList ? document : document.only(['cases', 'ignore', 'name', 'description']).at('cases');
  const entries = list.given?.list().filter((entry) => entry.given) ?? [];
  if (entries.length === 0) list.fail('the suite has no cases', ADD_A_CASE);
  return { entries, ignored: document.at('ignore').oneOrMany() };
}

function readSuite({ entries, ignored }: SuiteEntries, library: Skill[]): Case[] {
  const ignore = ignored.map((entry) => entry.text());
  const cases = entries.map((entry) => readCase(entry, { library, ignore }));
  if (ignored.length > 0) {
    const skills = allSkills(library, cases);
    for (const entry of ignored) offered(entry.text(), entry, skills);
  }
  return cases;
}
