import type { Field } from '../../base/files/field.ts';
import type { DraftSuite } from '../draft.ts';
import { itemsOf, mentionsKey, type SuiteFormat } from './format.ts';

export const NO_CASES = [
  'the suite has no cases',
  'Add one under "cases:", such as {id: hello, user: Hello, expect: {calls: []}}.',
] as const;

/** skillgauge's own suites, in YAML, JSON or JSON Lines. */
export const nativeFormat = {
  mayBeIn: (file) => mentionsKey(file, 'user') && mentionsKey(file, 'cases', 'expect'),
  document: { takes: holdsCases, read: readDocument },
  lines: {
    takes: (rows) => rows.some(holdsCases),
    read: (rows) => ({ cases: rows.map((field) => ({ field })) }),
  },
} satisfies SuiteFormat;

/** One key is not enough to tell: other tools' files have "cases" too, and test data has a "user". */
function holdsCases(document: Field): boolean {
  const isCase = (entry: Field): boolean =>
    (entry.has('user') && entry.has('expect')) || itemsOf(entry.at('turns')).some(isCase);
  return (
    itemsOf(document.at('cases')).some((entry) => entry.has('user') || isCase(entry)) ||
    [document, ...itemsOf(document)].some(isCase)
  );
}

function readDocument(document: Field): DraftSuite {
  const isBareList = Array.isArray(document.value);
  const list = isBareList ? document : document.only(['cases', 'ignore', 'name', 'description']).at('cases');
  const entries = list.given?.list().filter((entry) => entry.given) ?? [];
  if (entries.length === 0) list.fail(...NO_CASES);
  return { cases: entries.map((field) => ({ field })), ignored: document.at('ignore').oneOrMany() };
}
