import { getHeapStatistics } from 'node:v8';
import { CST, Lexer, Parser } from 'yaml';
import { MAX_NESTING } from '../json.ts';
import { TOO_DEEP } from './syntax-hint.ts';

export type Fail = (offset: number, cause: string, nextStep: string) => never;

const SPLIT_UP = 'Split it up, write it as JSON, or set NODE_OPTIONS=--max-old-space-size=16384.';

/** The syntax tree of each document, and what stands between documents. */
export function* syntaxTreesOf(text: string, fail: Fail): Generator<CST.Token> {
  if (!fitsInHeap(text)) fail(0, "the file holds too much YAML for Node's heap limit", SPLIT_UP);
  const parser = new Parser();
  for (const token of tokensOf(text)) {
    yield* parser.next(token);
    // This only protects the call stack. The exact limit is checked on the values.
    if (parser.stack.length > MAX_NESTING + 10) fail(parser.offset, ...TOO_DEEP);
  }
  yield* parser.end();
}

/** The library holds a whole document as two trees. The sizes are bytes, measured on the costliest input. */
function fitsInHeap(text: string): boolean {
  let free = 0.9 * getHeapStatistics().heap_size_limit;
  if (text.length * 1500 < free) return true;
  for (const token of tokensOf(text)) {
    free -= token === CST.SCALAR || !token.trim() ? 100 : /^[-?:[{*]/.test(token) ? 1300 : 550;
    // It builds double-quoted text one character at a time.
    free -= token.length * (token[0] === '"' ? 60 : 4);
    if (free < 0) return false;
  }
  return true;
}

/** Corrects the lexer's private state between tokens, where it would refuse or misread common layouts. */
function* tokensOf(text: string): Generator<string> {
  const lexer = new Lexer();
  const state = lexer as unknown as { pos: number; flowLevel: number; indentNext: number };
  let [hiddenLevels, indent, isLineEmpty] = [0, 0, true];
  for (const token of lexer.lex(text)) {
    const [isSpace, next] = [!token.trim(), text[state.pos + token.length]];
    // It would take a comment's indentation for that of the value below, and read on into later keys.
    if (token === '\n' && isLineEmpty) state.indentNext = indent;
    else if (token === '\n') indent = state.indentNext;
    isLineEmpty = token === '\n' || (isLineEmpty && (isSpace || token[0] === '#'));
    // It lets only the outermost bracket close right under its key, so each one is made to look outermost.
    state.flowLevel += hiddenLevels;
    hiddenLevels = isSpace && (next === ']' || next === '}') ? Math.max(0, state.flowLevel - 1) : 0;
    state.flowLevel -= hiddenLevels;
    // Lines without values become spaces, as the parser refuses their tabs and comments in some places.
    yield isLineEmpty && token !== '\n' && (next === '\n' || next === '#') ? ' '.repeat(token.length) : token;
  }
}
