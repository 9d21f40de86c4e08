import { Composer, type Document, type ErrorCode, type ScalarTag, type Tags } from 'yaml';
import { InputError } from '../input-error.ts';
import { clip } from '../json.ts';
import type { Field } from './field.ts';
import { lineCounter } from './outline.ts';
import { pasteHint } from './syntax-hint.ts';
import { type Fail, syntaxTreesOf } from './yaml-syntax.ts';
import { documentReader } from './yaml-values.ts';

type ErrorPlace = number | [number] | { offset: number };

/** As in `!!float 1`, which the library would refuse. */
const WHOLE_FLOAT = { tag: 'tag:yaml.org,2002:float', default: true, test: /^[-+]?\d+$/, resolve: Number };
const fitsJson = (tag: Tags[number]): boolean => !/binary|omap|pairs|set/.test((tag as ScalarTag).tag);
const customTags = (tags: Tags): Tags => [...tags.filter(fitsJson), WHOLE_FLOAT];
// The library's check for duplicate keys takes quadratic time.
const OPTIONS = { merge: true, customTags, resolveKnownTags: false, uniqueKeys: false };

/** Matched against the library's message, which is shown unless a cause is given. */
const ADVICE: [message: RegExp, nextStep: string, cause?: string][] = [
  [/^Implicit (map )?keys need/, 'Write ": " after it, and check the indentation.', 'a key has no ": "'],
  [/^Tabs/, 'Indent with spaces.'],
  [/^Nested mappings/, 'Put quotes around text that holds ": ", and check the indentation.'],
  [/^Alias|^Plain value/, 'Quote text that starts with a symbol.'],
  [/\btag\b/, 'Remove the tag, or quote text that starts with "!".'],
  [/end with a|closing/, 'Close it, or indent its later lines further.', 'a bracket or quote is still open'],
];

export function parseYamlDocuments(text: string, file: string): Field[] {
  const fail: Fail = (offset, cause, nextStep) => {
    throw new InputError(clip(cause, 200), nextStep, { file, line: lineCounter(text)(offset) });
  };
  const { env } = process;
  // The library looks up LOG_TOKENS and LOG_STREAM at every token, which is slow, and prints if they are set.
  process.env = {};
  try {
    return Array.from(documentsIn(text, fail), documentReader(text, file, fail));
  } finally {
    process.env = env;
  }
}

function* documentsIn(text: string, fail: Fail): Generator<Document.Parsed> {
  let first: Parameters<Fail> | undefined;
  const onError = (at: ErrorPlace, code: ErrorCode, message: string, isWarning = false): void => {
    if (isWarning ? code !== 'TAG_RESOLVE_FAILED' : code === 'KEY_OVER_1024_CHARS') return;
    const [, nextStep = 'Check the indentation and quotes at or before this line.', cause = message] =
      ADVICE.find(([pattern]) => pattern.test(message)) ?? [];
    // The composer catches what is thrown, and reports it again for each enclosing value.
    first ??= [offsetOf(at, message, text), `invalid YAML: ${cause}`, pasteHint(text) ?? nextStep];
    fail(...first);
  };
  const composer = new Composer(OPTIONS);
  // Its own handler would go on to collect an error for every later token.
  Object.assign(composer, { onError });
  const { directives } = composer.streamInfo();
  for (const tree of syntaxTreesOf(text, fail)) {
    if (tree.type === 'error') onError(tree, 'UNEXPECTED_TOKEN', tree.message);
    yield* composer.next(tree);
    // Otherwise `%YAML 1.1` would apply to the later documents too.
    if (tree.type === 'document') directives.yaml = { version: '1.2', explicit: false };
  }
  yield* composer.end();
}

/** The library reports an over-indented key at the value above it, and an unclosed quote at the end of the file. */
function offsetOf(at: ErrorPlace, message: string, text: string): number {
  const offset = typeof at === 'number' ? at : 'offset' in at ? at.offset : at[0];
  if (message.startsWith('Nested mappings')) return offset + text.slice(offset).search(/:(\s|$)/);
  const quote = /^Missing closing (.)/.exec(message)?.[1];
  return quote && offset >= text.length ? text.lastIndexOf(quote) : offset;
}
