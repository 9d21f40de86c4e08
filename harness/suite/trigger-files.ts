import { basename } from 'node:path';
import type { Field } from '../base/files/field.ts';
import { isObject } from '../base/json.ts';
import { keyed, type TriggerSet } from './trigger-set.ts';

export const SET_NAME = /trigger|eval.?queries/i;

export function isTriggerRow(row: Field): boolean {
  return keyed(row, 'should_trigger').value !== undefined;
}

/** Undefined for any other document. */
export function triggerSetOf(document: Field): TriggerSet | undefined {
  const { file } = document.origin;
  // skill-creator's "results" repeat the rows of the set that was run.
  const lists = isObject(document.value)
    ? document.entries().flatMap(([key, list]) => (key === 'results' ? [] : list))
    : [document];
  const tables = lists.map(itemsOf);
  // A misspelt "should_trigger" must hide neither a file whose name says what it is, nor one list of several.
  const isSet = SET_NAME.test(basename(file)) || tables.some((items) => items.some(isTriggerRow));
  const rows = tables
    .filter((items) => isSet && items.some((row) => isTriggerRow(row) || keyed(row, 'query').given))
    .flat()
    .filter((row) => row.given && (isTriggerRow(row) || !isProse(row)));
  const written = rows.length > 0 && tables.flat().find((row) => row.has('expect') || row.has('turns'));
  if (written) written.fail('this case stands in a trigger set', 'Move it to a suite of its own.');
  if (rows.length > 0) return { file, document, rows };
  if (isTriggerRow(document)) {
    keyed(document, 'should_trigger').fail(
      '"should_trigger" stands outside a list of queries',
      'Write the file like [{"query": "...", "should_trigger": true}].',
    );
  }
  return undefined;
}

/** skill-creator's evals.json, which describes good output to a judge. */
export function isProseEvals(document: Field): boolean {
  const rows = itemsOf(document.at('evals'));
  return rows.length > 0 && rows.every(isProse);
}

export function itemsOf(field: Field): Field[] {
  return Array.isArray(field.value) ? field.list() : [];
}

function isProse(row: Field): boolean {
  return row.has('prompt') && ['expected_output', 'expectations', 'assertions'].some((key) => row.has(key));
}
