import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { withDigitsFrom } from '../exact-json.ts';
import { InputError } from '../input-error.ts';
import { type Path, parseJson } from '../json.ts';
import { Field } from './field.ts';
import { lineCounter, Outline } from './outline.ts';
import { pasteHint, TOO_DEEP } from './syntax-hint.ts';

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

export function isJsonLines(file: string): boolean {
  return /\.(jsonl|ndjson)$/i.test(file);
}

/** Undefined for blank text. `line` is given when the text is that line of JSON Lines. */
export function parseJsonDocument(text: string, file: string, line?: number): Field | undefined {
  const value = withDigitsFrom(text, parseJson(text) ?? parseCommented(text, file, line));
  if (value === undefined) return undefined;
  return new Field(value, { file, lineOf: line === undefined ? lineFinder(text) : () => line });
}

/** JSON keeps only the last of two equal keys, which in a suite would drop a check. */
export function refuseRepeatedKeys(text: string, file: string, documents: Field[]): void {
  // Counting keys is much quicker than finding the repeated one.
  const keysIn = (json: string): number => json.split(/"\s*:/).length;
  if (keysIn(text) === keysIn(JSON.stringify(documents.map(({ value }) => value)))) return;
  for (const [at, part] of (isJsonLines(file) ? text.split('\n') : [text]).entries()) {
    const open: Set<string>[] = [];
    const onObjectProperty = (key: string, _offset: number, _length: number, line: number): void => {
      if (open.at(-1)?.has(key))
        throw new InputError(`the key "${key}" is given twice`, 'Remove or rename one of the two.', {
          file,
          line: at + line + 1,
        });
      open.at(-1)?.add(key);
    };
    visit(
      part,
      {
        onObjectBegin: () => void open.push(new Set()),
        onObjectEnd: () => void open.pop(),
        onObjectProperty,
      },
      LENIENT,
    );
  }
}

function lineFinder(text: string): (path: Path) => number | undefined {
  let outline: Outline | undefined;
  return (path) => {
    // The root's line must not need an outline, as it is reported when values nest too deep to build one.
    if (path.length === 0) return lineCounter(text)(text.search(/\S/));
    outline ??= outlineOf(text);
    return outline.lineOf(path);
  };
}

function outlineOf(text: string): Outline {
  const outline = new Outline();
  const open: number[] = [];
  let key: string | undefined;
  let keyLine = 0;
  const add = (line: number): number => {
    const entry = outline.add(1 + (key === undefined ? line : keyLine), key);
    key = undefined;
    return entry;
  };
  const begin = (_offset: number, _length: number, line: number): void => void open.push(add(line));
  const end = (): void => outline.close(open.pop() ?? 0);
  visit(
    text,
    {
      onObjectProperty: (name, _offset, _length, line) => {
        key = name;
        keyLine = line;
      },
      onLiteralValue: (_value, _offset, _length, line) => add(line),
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
    },
    LENIENT,
  );
  return outline;
}

/** Slower than `JSON.parse`, but it takes comments and trailing commas, and says where an error is. */
function parseCommented(text: string, file: string, line: number | undefined): unknown {
  // Throws at the first error, as the parser would go on to collect one for every later token.
  const errors = Object.assign([], {
    push: (error: ParseError): never => {
      throw syntaxError(error, text, file, line);
    },
  });
  try {
    return parse(text, errors, LENIENT);
  } catch (error) {
    throw error instanceof RangeError ? new InputError(...TOO_DEEP, { file, line }) : error;
  }
}

function syntaxError(error: ParseError, text: string, file: string, line: number | undefined): InputError {
  const cause = printParseErrorCode(error.error)
    .replace(/(?<=.)[A-Z]/g, ' $&')
    .toLowerCase();
  const [found] = text.slice(error.offset, error.offset + Math.min(error.length, 30)).split('\n');
  const nextStep =
    line === undefined
      ? 'Fix the syntax at or just before this line.'
      : 'Each line must hold one whole JSON value.';
  return new InputError(`invalid JSON: ${cause}${found && ` at ${found}`}`, pasteHint(text) ?? nextStep, {
    file,
    line: line ?? lineCounter(text)(error.offset),
  });
}
