import { MAX_NESTING } from '../json.ts';

export const TOO_DEEP: [cause: string, nextStep: string] = [
  `values nest more than ${MAX_NESTING} deep`,
  'Flatten them.',
];

const PASTE_MARKS: [mark: RegExp, nextStep: string][] = [
  [/^\s*```/, 'Remove the Markdown code fence (```) around the content.'],
  [/^[ \t]*[\u00a0\u3000]|:[\u00a0\u3000]/m, 'Replace the no-break or full-width spaces with plain ones.'],
  [/^[ \t-]*[\w"]+：/m, 'Replace the full-width colon (：) after a key with ": ".'],
];

/** The next step for a syntax error, when the text shows one of the usual marks of being pasted. */
export function pasteHint(text: string): string | undefined {
  return PASTE_MARKS.find(([mark]) => mark.test(text))?.[1];
}
