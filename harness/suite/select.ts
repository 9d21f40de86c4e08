import { InputError } from '../base/input-error.ts';
import type { Case } from './case.ts';

type Selectable = Pick<Case, 'id'> & Partial<Pick<Case, 'tags' | 'turns'>>;

/** Keeps those whose id, tag or user message holds the text. A leading `^` or trailing `$` anchors it. */
export function select<Item extends Selectable>(items: Item[], grep: string): Item[] {
  const exact = items.filter(({ id }) => grep === selectorOf(id));
  if (exact.length > 0) return exact;

  const pattern = new RegExp(grep.replace(/[.*+?{}()|[\]\\]|(?<=.)\^|\$(?=.)/gs, '\\$&'), 'i');
  const selected = items.filter(({ id, tags = [], turns = [] }) =>
    [id, ...tags, ...turns.map((turn) => turn.user)].some((text) => pattern.test(text)),
  );
  if (selected.length > 0) return selected;
  throw new InputError(
    `nothing matches --grep "${grep}"`,
    "Give part of a case's id, tag or user message, or of a skill's name.",
  );
}

/** The `--grep` text that selects only this case. */
export function selectorOf(id: string): string {
  return `^${id}$`;
}
