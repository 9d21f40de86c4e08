import { CST, Lexer } from 'yaml';

// Layouts that people type and the library does not read right. Tidying them changes no line number.

const MARKERS: string[] = [CST.DOCUMENT, CST.SCALAR, CST.FLOW_END];

/** The library refuses a line of only tabs. After an outdented comment, it lets a text swallow the entries below it. */
export function withoutCommentsAndBlanks(text: string): string {
  if (!/^[ \t]*(#|\t *$)/m.test(text)) return text;
  // A line that starts with a tab belongs to no text, but the lexer would end a text there.
  return mapTokens(text.replace(/^\t[ \t]*$/gm, ''), (token, previous, next) => {
    const isBlank = /^[ \t]+$/.test(token) && /^[\n#]/.test(next ?? '\n');
    return previous !== CST.SCALAR && (isBlank || token[0] === '#') ? '' : token;
  });
}

/** The line, if any, of a comment that stood inside a text. Without the comment, that text has silently lost words. */
export function interruptedLine(written: string, tidied: string): number | undefined {
  const [before, after] = [written.split('\n'), tidied.split('\n')];
  const breaksIn = (text: string): number => text.split('\n').length - 1;
  let [line, previous] = [0, ''];
  for (const token of new Lexer().lex(tidied)) {
    const last = previous === CST.SCALAR ? line + breaksIn(token.trimEnd()) : line;
    for (let at = line; at < last; at++) if (before[at]?.trim() !== after[at]?.trim()) return at + 1;
    line += breaksIn(token);
    previous = token;
  }
  return undefined;
}

/** People close `[{` with `}]` right under its key, as in JSON, which YAML forbids. Lines of block text stay as they are. */
export function withIndentedBrackets(text: string): string {
  return mapTokens(text.replace(/^(?= *[\]}])/gm, ' '), (token) => token.replace(/^ (?= *[\]}])/gm, ''));
}

function mapTokens(
  text: string,
  change: (token: string, previous?: string, next?: string) => string,
): string {
  const tokens = [...new Lexer().lex(text)];
  return tokens
    .map((token, at) => (MARKERS.includes(token) ? '' : change(token, tokens[at - 1], tokens[at + 1])))
    .join('');
}
