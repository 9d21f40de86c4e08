/** The next step for a syntax error, when the text shows one of the usual marks of being pasted. */
export function pasteHint(text: string): string | undefined {
  if (/^\s*```/.test(text)) return 'Remove the Markdown code fence (```) around the content.';
  if (/^[^\S\n]*[\u00a0\u3000]|:[\u00a0\u3000]/m.test(text))
    return 'Replace the no-break or full-width spaces with plain ones.';
  if (/^[\s-]*[\w"]+：/m.test(text)) return 'Replace the full-width colon (：) after a key with ": ".';
  return undefined;
}
