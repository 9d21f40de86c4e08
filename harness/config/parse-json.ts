import { type Node, type ParseError, parse, parseTree, printParseErrorCode } from 'jsonc-parser';
import { Field } from './field.ts';
import { InputError } from './input-error.ts';
import { MAX_NESTING, type Path, parseJson } from './json.ts';
import { pasteHint } from './syntax-hint.ts';

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

export function isJsonLines(file: string): boolean {
  return /\.(jsonl|ndjson)$/i.test(file);
}

/** Undefined for blank text. `firstLine` is where the text starts in its file. */
export function parseJsonDocument(
  text: string,
  file: string,
  firstLine: number,
  isLine = isJsonLines(file),
): Field | undefined {
  let lineStarts: number[] | undefined;
  const lineAt = (offset: number): number => {
    lineStarts ??= [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
    return firstLine + lastAtOrBefore(lineStarts, offset);
  };

  const value = parseJson(text) ?? parseCommented(text, file, lineAt, isLine);
  if (value === undefined) return undefined;

  let tree: Node | undefined;
  const lineOf = (path: Path): number => {
    if (path.length === 0) return lineAt(text.search(/\S/));
    tree ??= parseTree(text, [], LENIENT);
    return lineAt(tree ? offsetOf(tree, path) : 0);
  };
  return new Field(value, { file, lineOf });
}

/** Slower than `JSON.parse`, but it takes comments and trailing commas, and places its errors. */
function parseCommented(
  text: string,
  file: string,
  lineAt: (offset: number) => number,
  isLine: boolean,
): unknown {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, LENIENT);
  } catch {
    throw new InputError(`values nest more than ${MAX_NESTING} deep`, 'Flatten them.', { file });
  }
  const [error] = errors;
  if (!error) return value;
  const cause = printParseErrorCode(error.error)
    .replace(/(?<=.)[A-Z]/g, ' $&')
    .toLowerCase();
  const found = text.slice(error.offset, error.offset + Math.min(error.length, 30));
  const nextStep = isLine
    ? 'Each line must hold one whole JSON value.'
    : 'Fix the syntax at or just before this line.';
  const place = { file, line: lineAt(error.offset) };
  throw new InputError(
    `invalid JSON: ${cause}${found && ` at ${found}`}`,
    pasteHint(text) ?? nextStep,
    place,
  );
}

/** Falls back to the nearest parent, which is where a missing key belongs. */
function offsetOf(root: Node, path: Path): number {
  let node = root;
  let { offset } = root;
  for (const step of path) {
    const child =
      node.type === 'array'
        ? node.children?.[Number(step)]
        : node.children?.findLast((property) => property.children?.[0]?.value === step);
    if (!child) break;
    offset = child.offset;
    node = child.type === 'property' ? (child.children?.[1] ?? child) : child;
  }
  return offset;
}

function lastAtOrBefore(sorted: number[], value: number): number {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((sorted[middle] ?? 0) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
