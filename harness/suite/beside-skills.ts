import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Field } from '../base/files/field.ts';
import { MAX_FILE_BYTES } from '../base/files/read-file.ts';
import { compareText } from '../base/json.ts';
import type { Skill } from '../skill/skill.ts';
import { isTestHeader } from './csv-columns.ts';
import { MAX_HEADER_ROW } from './table.ts';
import { itemsOf, SET_NAME } from './trigger-files.ts';

const TEST_FOLDER = /^(evals?|tests)$/i;
/** skill-creator keeps the inputs of its evals in "files". */
const DATA_FOLDER = /^(files|fixtures|node_modules)$/i;

export const SUITE_EXTENSIONS = ['yaml', 'yml', 'json', 'jsonl', 'ndjson', 'csv', 'tsv'];
const SUITE_FILE = new RegExp(`\\.(${SUITE_EXTENSIONS.join('|')})$`, 'i');

export function isTable(file: string): boolean {
  return /\.[ct]sv$/i.test(file);
}

/**
 * The files with the skills that look like tests, but for those in `listed`; the cases in `loaded` are known already.
 * Others are not even parsed, as a skill's own test data may be broken on purpose.
 */
export function testFilesBeside(skills: Skill[], listed: Set<string>, loaded: Set<string>): string[] {
  const folders = new Set(skills.map(({ field }) => dirname(field.origin.file)));
  const files = [...folders].flatMap((folder) =>
    entriesIn(folder).flatMap(({ name }) => {
      if (TEST_FOLDER.test(name)) return filesUnder(join(folder, name));
      return /eval|trigger|queries/i.test(name) ? join(folder, name) : [];
    }),
  );
  return [...new Set(files)]
    .filter((file) => SUITE_FILE.test(file) && !listed.has(file))
    .filter((file) => looksLikeTests(file, loaded.has(file)));
}

/** Other tools have "cases" too, and data has users. */
export function holdsCases(document: Field): boolean {
  const isCase = (entry: Field): boolean =>
    (entry.has('user') && entry.has('expect')) || itemsOf(entry.at('turns')).some(isCase);
  return (
    itemsOf(document.at('cases')).some((entry) => entry.has('user') || isCase(entry)) ||
    [document, ...itemsOf(document)].some(isCase)
  );
}

function looksLikeTests(file: string, hasCasesLoaded: boolean): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return false;
  if (/\.json$/i.test(file) && SET_NAME.test(basename(file))) return true;
  // Without its zero bytes, a test that was saved as UTF-16 is known, and then refused.
  const text = readFileSync(file, 'utf8').replaceAll('\0', '');
  if (isTable(file))
    return text.split(/[\r\n]+/, MAX_HEADER_ROW).some((line) => isTestHeader(line.split(/[,;\t|]/)));
  const hasKey = (names: string): boolean => new RegExp(`\\b(${names})["']?\\s*:`).test(text);
  return (
    /should.?trigger/i.test(text) ||
    (SET_NAME.test(basename(file)) && hasKey('query')) ||
    (!hasCasesLoaded && hasKey('user') && hasKey('cases|expect'))
  );
}

function filesUnder(folder: string): string[] {
  return entriesIn(folder).flatMap((entry) => {
    if (!entry.isDirectory()) return join(folder, entry.name);
    return DATA_FOLDER.test(entry.name) ? [] : filesUnder(join(folder, entry.name));
  });
}

// A glob for each of a thousand skills would take seconds.
function entriesIn(folder: string): Dirent[] {
  const entries = existsSync(`${folder}/.`) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter(({ name }) => !name.startsWith('.')).sort((a, b) => compareText(a.name, b.name));
}
