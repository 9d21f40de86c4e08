import { InputError } from '../config/input-error.ts';
import type { Case } from './case.ts';

/** Keeps cases whose id, tag or user message holds the text. A leading `^` or trailing `$` anchors it. */
export function selectCases(cases: Case[], grep: string): Case[] {
  const exact = cases.filter(({ id }) => grep === selectorOf(id));
  if (exact.length > 0) return exact;

  const pattern = new RegExp(grep.replace(/[.*+?{}()|[\]\\]|(?<=.)\^|\$(?=.)/gs, '\\$&'), 'i');
  const selected = cases.filter(({ id, tags, turns }) =>
    [id, ...tags, ...turns.map((turn) => turn.user)].some((text) => pattern.test(text)),
  );
  if (selected.length > 0) return selected;
  throw new InputError(`no case matches --grep "${grep}"`, "Give part of a case's id, tag or user message.");
}

/** The `--grep` text that selects only this case. */
export function selectorOf(id: string): string {
  return `^${id}$`;
}
