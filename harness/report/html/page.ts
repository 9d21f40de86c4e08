import type { Run } from '../../record/run.ts';

/** All that the report is made from. */
export interface Page {
  run: Run;
  invocation: string[];
}

/** JSON for a script element, without what only a later run needs. */
export function* serialisePage({ run: { trials, ...run }, invocation }: Page): Generator<string> {
  const comparison = run.comparison && { ...run.comparison, recordings: [] };
  const shown = { ...run, setup: undefined, suite: undefined, comparison };
  yield `{"invocation":${inert(invocation)},"run":${inert(shown).slice(0, -1)},"trials":[`;
  for (const [index, trial] of trials.entries())
    yield `${index === 0 ? '' : ','}${inert({ ...trial, recordings: undefined })}`;
  yield ']}}';
}

/** With no "<", nothing in it can close the element or open a comment. */
function inert(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}
