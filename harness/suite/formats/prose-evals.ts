import type { Field } from '../../base/files/field.ts';
import { itemsOf, type SuiteFormat } from './format.ts';

/** skill-creator's evals.json, which describes good output to a judge. It is recognised, but gives no cases. */
export const proseEvalsFormat: SuiteFormat = {
  document: {
    takes(document) {
      const rows = itemsOf(document.at('evals'));
      return rows.length > 0 && rows.every(isProseEval);
    },
    read(document, { named }) {
      if (!named) return { cases: [] };
      return document.fail(
        'these evals are prose for a judge, and none says "should_trigger"',
        'Name a trigger set or a suite instead.',
      );
    },
  },
};

export function isProseEval(row: Field): boolean {
  return row.has('prompt') && ['expected_output', 'expectations', 'assertions'].some((key) => row.has(key));
}
