import type { Field } from '../../base/files/field.ts';
import type { Skill } from '../../skill/skill.ts';
import type { DraftSuite } from '../draft.ts';

/** A way of writing cases. It has a reader for each kind of input in which it can be written. */
export interface SuiteFormat {
  /**
   * Whether cases of this format may be in a file beside a skill. One that no format wants is not parsed, since a skill's own test data may be
   * broken on purpose. A format without this is read only where the config's `suites` points.
   */
  mayBeIn?(file: SuiteFile): boolean;
  /** Reads one document of a YAML or JSON file. */
  document?: SuiteReader<Field>;
  /** Reads all the lines of a JSON Lines file. */
  lines?: SuiteReader<Field[]>;
  /** Reads every file that has one of these extensions, which no other format then sees. */
  file?: { extensions: string[]; read(file: SuiteFile): DraftSuite };
}

export interface SuiteReader<Input> {
  takes(input: Input): boolean;
  read(input: Input, file: SuiteFile): DraftSuite;
}

export interface SuiteFile {
  path: string;
  /** The config names this very file, and not just a folder above it. */
  named: boolean;
  /** The library that its cases are about. */
  skills: Skill[];
  /** Its text for `mayBeIn` to search. A reader uses `readText`, which refuses a file that is too large or not text. */
  text(): string;
}

/** Whether one of the words is followed by a colon, as a key is in YAML and JSON. */
export function mentionsKey(file: SuiteFile, ...keys: string[]): boolean {
  return new RegExp(`\\b(${keys.join('|')})["']?\\s*:`).test(file.text());
}

/** The items of a list, and none for any other value. */
export function itemsOf(field: Field): Field[] {
  return Array.isArray(field.value) ? field.list() : [];
}
