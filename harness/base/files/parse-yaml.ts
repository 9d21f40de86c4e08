import { getHeapStatistics } from 'node:v8';
import { Composer, CST, type Document, Lexer, Parser, type YAMLError } from 'yaml';
import { InputError } from '../input-error.ts';
import { clip, MAX_NESTING } from '../json.ts';
import type { Field } from './field.ts';
import { lineCounter } from './outline.ts';
import { pasteHint, TOO_DEEP } from './syntax-hint.ts';
import { interruptedLine, withIndentedBrackets, withoutCommentsAndBlanks } from './tidy-yaml.ts';
import type { Fail } from './yaml-values.ts';
import { documentReader } from './yaml-values.ts';

// The library's own check for duplicate keys takes quadratic time.
const OPTIONS = { merge: true, resolveKnownTags: false, uniqueKeys: false };
const SPLIT_UP = 'Split it up, write it as JSON, or set NODE_OPTIONS=--max-old-space-size=16384.';
const QUOTE_HASH = 'Put quotes around text that holds "#", or move the comment.';

/** Matched against the library's message, which is shown unless a cause is given. */
const ADVICE: [message: RegExp, nextStep: string, cause?: string][] = [
  [/^Implicit (map )?keys need/, 'Write ": " after it, and check the indentation.', 'a key has no ": "'],
  [/^Tabs/, 'Indent with spaces.'],
  [/^Nested mappings/, 'Put quotes around the text, or check the indentation.', 'a value holds ": "'],
  [/at node end/, 'Put quotes around the whole value.', 'more text follows a closing bracket or quote'],
  [/^Alias|^Plain value/, 'Quote text that starts with a symbol.'],
  [/\btag\b/, 'Remove the tag, or quote text that starts with "!".'],
  [/end with a|closing/, 'Close it, or indent its later lines further.', 'a bracket or quote is still open'],
];

export function parseYamlDocuments(written: string, file: string): Field[] {
  if (!fitsInHeap(written))
    throw new InputError("the file holds too much YAML for Node's heap limit", SPLIT_UP, { file, line: 1 });
  const text = withoutCommentsAndBlanks(written);
  const line = text === written ? undefined : interruptedLine(written, text);
  if (line) throw new InputError('invalid YAML: a comment interrupts this text', QUOTE_HASH, { file, line });
  try {
    return parse(text, file);
  } catch (error) {
    const indented = withIndentedBrackets(text);
    if (indented === text) throw error;
    return parse(indented, file);
  }
}

function parse(text: string, file: string): Field[] {
  const fail: Fail = (offset, cause, nextStep) => {
    throw new InputError(clip(cause, 200), nextStep, { file, line: lineCounter(text)(offset) });
  };
  const read = documentReader(text, file, fail);
  return Array.from(new Composer(OPTIONS).compose(syntaxTreesOf(text, fail), true), (document) => {
    const error = firstErrorOf(document);
    if (!error) return read(document);
    const [, nextStep = 'Check the indentation and quotes at or before this line.', cause = error.message] =
      ADVICE.find(([pattern]) => pattern.test(error.message)) ?? [];
    return fail(offsetOf(error, text), `invalid YAML: ${cause}`, pasteHint(text) ?? nextStep);
  });
}

function* syntaxTreesOf(text: string, fail: Fail): Generator<CST.Token> {
  const parser = new Parser();
  for (const token of new Lexer().lex(text)) {
    for (const tree of parser.next(token)) {
      yield tree;
      // Every later token would be one more error.
      if (tree.type === 'error') return;
    }
    // This only protects the call stack. The exact limit is checked on the values.
    if (parser.stack.length > MAX_NESTING + 10) fail(parser.offset, ...TOO_DEEP);
  }
  yield* parser.end();
}

/** The library only warns of an unknown tag, and drops it. But `!important note` is text that lost its first word. */
function firstErrorOf({ errors, warnings }: Document): YAMLError | undefined {
  return (
    errors.find(({ code }) => code !== 'KEY_OVER_1024_CHARS') ??
    warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED')
  );
}

/** The library reports an over-indented key at the value above it, and an unclosed quote at the end of the file. */
function offsetOf({ pos: [offset], message }: YAMLError, text: string): number {
  if (message.startsWith('Nested mappings')) return offset + text.slice(offset).search(/:(\s|$)/);
  const quote = /^Missing closing (.)/.exec(message)?.[1];
  return quote && offset >= text.length ? text.lastIndexOf(quote) : offset;
}

/** The library holds a whole document as two trees. The sizes are bytes, measured on the costliest input. */
function fitsInHeap(text: string): boolean {
  let free = 0.9 * getHeapStatistics().heap_size_limit;
  if (text.length * 1500 < free) return true;
  for (const token of new Lexer().lex(text)) {
    free -= token === CST.SCALAR || !token.trim() ? 100 : /^[-?:[{*]/.test(token) ? 1300 : 550;
    // It builds double-quoted text one character at a time.
    free -= token.length * (token[0] === '"' ? 60 : 4);
    if (free < 0) return false;
  }
  return true;
}
