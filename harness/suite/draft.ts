import type { Field } from '../base/files/field.ts';
import { textOf } from '../base/json.ts';
import { foldText } from '../base/words.ts';

/** What a format makes of its input: cases spelt as in a YAML suite, not yet checked against the library. */
export interface DraftSuite {
  cases: DraftCase[];
  /** The skills whose calls no case of the suite checks. */
  ignored?: Field[];
}

export interface DraftCase {
  /** The case. Its errors are reported at this field's place. */
  field: Field;
  /** What its id is made from, if the case has no `id`. With no name either, the id is its user message. */
  name?: string;
}

/** Makes a function that gives each draft its id. Real sets repeat their queries, so a name in use gets a number. */
export function idAssigner(drafts: DraftCase[]): (draft: DraftCase) => Field {
  const fixed = drafts.flatMap(({ field, name }) => (name === undefined || field.has('id') ? field : []));
  const taken = new Set(fixed.map((entry) => textOf(entry.at('id').value ?? entry.at('user').value).trim()));
  const uses = new Map<string, number>();
  return ({ field, name }) => {
    if (name === undefined || field.has('id')) return field;
    let [id, use] = [name, uses.get(name) ?? 1];
    while (taken.has(id)) id = `${name} (${++use})`;
    taken.add(id);
    uses.set(name, use);
    return field.holding({ ...field.object(), id });
  };
}

/** A column's or key's name in lower case, without spaces and punctuation. */
export function foldName(name: string): string {
  return foldText(name).replace(/[^\p{L}\p{N}]/gu, '');
}
