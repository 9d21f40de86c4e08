import {
  CORE_SCHEMA,
  constructFromEvents,
  type DocumentEvent,
  EVENT_ID,
  type Event,
  mergeTag,
  YAML11_SCHEMA,
  YAMLException,
} from 'js-yaml';
import { InputError } from '../input-error.ts';
import { clip } from '../json.ts';
import { Field } from './field.ts';
import { lineCounter } from './outline.ts';
import { pasteHint, TOO_DEEP } from './syntax-hint.ts';
import { CIRCULAR_ALIAS, refuseAliasBombs, TOO_MANY_VALUES } from './yaml-aliases.ts';
import { readEvents } from './yaml-events.ts';
import { originOf } from './yaml-outline.ts';

const YAML12_SCHEMA = CORE_SCHEMA.withTags(mergeTag);
const KEY_WITHOUT_COLON = /multiline key|^end of the stream/;

/** By how the parser's reason starts. Without a cause, the reason stands. */
const ADVICE: [reason: RegExp, nextStep: string, cause?: string][] = [
  [/^duplicated mapping key/, 'Remove or rename one of the two keys.'],
  [/multiline key|^expected ':'/, 'Write ": " after it, and check the indentation.', 'a key has no ": "'],
  [/^tab characters/, 'Indent with spaces.'],
  [/^bad indentation of a mapping/, 'Put quotes around text that holds ": ", and check the indentation.'],
  [/^(unidentified|name of an) alias/, 'Quote text that starts with "*".'],
  [/^(unknown \w+ )?tag /, 'Remove the tag, or quote text that starts with "!".'],
  [/non-printable|null byte|valid JSON character/, 'Remove the control character, or escape it inside "".'],
  [/complex keys/, 'Quote text that starts with "{" or "[".', 'a key is a list or a mapping'],
  [
    /^deficient indentation/,
    'Close it before this line, or indent this line further.',
    'a bracket or quote is still open',
  ],
];

export function parseYamlDocuments(written: string, file: string): Field[] {
  try {
    const { text, events } = readEvents(written);
    if (text.includes('*')) refuseAliasBombs(events, text);
    const source = { file, text, lineAt: lineCounter(text) };
    return documentsIn(events).map((document) => {
      const { directives } = document[0] as DocumentEvent;
      const isOld = directives.some((directive) => directive.kind === 'yaml' && directive.version === '1.1');
      const schema = isOld ? YAML11_SCHEMA : YAML12_SCHEMA;
      const origin = originOf(document, schema, source);
      // Merges are bounded with the aliases; the parser's own limit is too low for a large suite.
      const [value] = constructFromEvents(document, { source: text, schema, maxTotalMergeKeys: -1 });
      return new Field(value, origin);
    });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new InputError(...explain(error.reason, written), { file, line: lineOfFault(error) });
  }
}

function documentsIn(events: Event[]): Event[][] {
  const starts: number[] = [];
  events.forEach(({ type }, index) => {
    if (type === EVENT_ID.DOCUMENT) starts.push(index);
  });
  return starts.map((start, index) => events.slice(start, starts[index + 1]));
}

/** A key that lacks its ": " is noticed only at the next line with something on it. */
function lineOfFault({ reason, mark }: YAMLException): number {
  if (!mark) return 1;
  const before = mark.buffer.slice(0, mark.position - mark.column);
  const isLate = KEY_WITHOUT_COLON.test(reason) && mark.buffer[mark.position] === ':';
  return isLate ? lineCounter(before)(before.trimEnd().length) : mark.line + 1;
}

function explain(reason: string, text: string): [cause: string, nextStep: string] {
  if (reason.startsWith('nesting exceeded')) return TOO_DEEP;
  if (reason === TOO_MANY_VALUES) return [reason, 'Nest fewer aliases.'];
  if (reason === CIRCULAR_ALIAS) return [reason, 'Remove the alias, or move the anchor.'];
  const [, nextStep = 'Check the indentation and quotes at or before this line.', cause = reason] =
    ADVICE.find(([pattern]) => pattern.test(reason)) ?? [];
  return [`invalid YAML: ${clip(cause, 200)}`, pasteHint(text) ?? nextStep];
}
