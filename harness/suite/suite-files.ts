import { readFileSync, statSync } from 'node:fs';
import type { Field } from '../base/files/field.ts';
import { type FoundFile, findFiles, type PathPattern } from '../base/files/find-files.ts';
import { isJsonLines } from '../base/files/parse-json.ts';
import { MAX_FILE_BYTES, readDocuments } from '../base/files/read-file.ts';
import { InputError } from '../base/input-error.ts';
import type { Library } from '../skill/library.ts';
import type { Skill } from '../skill/skill.ts';
import type { DraftSuite } from './draft.ts';
import type { SuiteFile, SuiteFormat } from './formats/format.ts';
import { SUITE_FORMATS } from './formats/formats.ts';
import { NO_CASES, nativeFormat } from './formats/native.ts';

const DATA_EXTENSIONS = ['yaml', 'yml', 'json', 'jsonl', 'ndjson'];
const EXTENSIONS = [...DATA_EXTENSIONS, ...SUITE_FORMATS.flatMap(({ file }) => file?.extensions ?? [])];
const FORMATS_BESIDE_SKILLS = SUITE_FORMATS.filter(({ mayBeIn }) => mayBeIn);
const FOREIGN_FORMATS = FORMATS_BESIDE_SKILLS.filter((format) => format !== nativeFormat);

/** Reads the files that the config lists, then the native suites in the skills' `tests/*.yaml`, then the rest beside them. */
export function readSuiteFiles(paths: PathPattern[], { skills, testFiles }: Library): DraftSuite[] {
  const listed = findFiles(paths, [`**/*.{${EXTENSIONS.join()}}`]);
  const listedPaths = new Set(listed.map(({ path }) => path));
  const unlisted = testFiles.filter(({ path }) => !listedPaths.has(path));
  const inTests = unlisted.flatMap(({ suiteDocuments }) => suiteDocuments);
  const alreadyRead = new Set(inTests.map(({ origin }) => origin.file));
  const formatsFor = (path: string): SuiteFormat[] =>
    alreadyRead.has(path) ? FOREIGN_FORMATS : FORMATS_BESIDE_SKILLS;
  const isForeign = (document: Field): boolean =>
    FOREIGN_FORMATS.some((format) => format.document?.takes(document));
  return [
    // A listed file that no format takes is read as a native suite and refused, so that a typo cannot hide a suite.
    ...listed.flatMap((found) => readFile(suiteFile(found, skills), SUITE_FORMATS, nativeFormat)),
    ...inTests.filter((document) => !isForeign(document)).map(nativeFormat.document.read),
    ...[...new Set(unlisted.map(({ path }) => path))].flatMap((path) => {
      const file = suiteFile({ path, named: false }, skills);
      return mayHoldSuite(file, formatsFor(path)) ? readFile(file, formatsFor(path)) : [];
    }),
  ];
}

function mayHoldSuite(file: SuiteFile, formats: SuiteFormat[]): boolean {
  if (!hasExtension(file, EXTENSIONS)) return false;
  const stats = statSync(file.path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return false;
  return formats.some(
    (format) => hasExtension(file, format.file?.extensions ?? DATA_EXTENSIONS) && format.mayBeIn?.(file),
  );
}

/** Without a `fallback`, what no format takes is passed over. */
function readFile(file: SuiteFile, formats: SuiteFormat[], fallback?: SuiteFormat): DraftSuite[] {
  const byExtension = formats.find((format) => hasExtension(file, format.file?.extensions ?? []))?.file;
  if (byExtension) return [byExtension.read(file)];
  const documents = readDocuments(file.path);
  if (fallback && documents.length === 0) throw new InputError(...NO_CASES, { file: file.path, line: 1 });
  if (isJsonLines(file.path)) {
    const reader = (formats.find(({ lines }) => lines?.takes(documents)) ?? fallback)?.lines;
    return reader ? [reader.read(documents, file)] : [];
  }
  return documents.flatMap((one) => {
    const reader = (formats.find(({ document }) => document?.takes(one)) ?? fallback)?.document;
    return reader?.read(one, file) ?? [];
  });
}

function suiteFile(found: FoundFile, skills: Skill[]): SuiteFile {
  let text: string | undefined;
  // Dropping zero bytes lets a suite that was saved as UTF-16 be recognised, and then refused for its encoding.
  return { ...found, skills, text: () => (text ??= readFileSync(found.path, 'utf8').replaceAll('\0', '')) };
}

function hasExtension({ path }: SuiteFile, extensions: string[]): boolean {
  return extensions.some((extension) => path.toLowerCase().endsWith(`.${extension}`));
}
