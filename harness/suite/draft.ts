import type { Field } from '../base/files/field.ts';
import { textOf } from '../base/json.ts';
import { foldText } from '../base/words.ts';

/** A row of another format, spelt as a case. */
export interface DraftCase {
  /** The case, placed at its row. */
  field: Field;
  /** What its id is made from, unless it has one of its own. */
  name: string;
}

/** Gives drafts their ids. Real sets repeat their queries, so a name that is in use gets a number. */
export function identifier(written: Field[], drafts: DraftCase[]): (draft: DraftCase) => Field {
  const fixed = [...written, ...drafts.map(({ field }) => field).filter((field) => field.has('id'))];
  const taken = new Set(fixed.map((entry) => textOf(entry.at('id').value ?? entry.at('user').value).trim()));
  const uses = new Map<string, number>();
  return ({ field, name }) => {
    if (field.has('id')) return field;
    let [id, use] = [name, uses.get(name) ?? 1];
    while (taken.has(id)) id = `${name} (${++use})`;
    taken.add(id);
    uses.set(name, use);
    return field.holding({ ...field.object(), id });
  };
}

/** A column's or key's name without what people spell in many ways: letter case, spaces and punctuation. */
export function foldName(name: string): string {
  return foldText(name).replace(/[^\p{L}\p{N}]/gu, '');
}
