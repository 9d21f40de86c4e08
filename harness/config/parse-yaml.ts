import { isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, type YAMLError } from 'yaml';
import { Field } from './field.ts';
import { InputError, messageOf } from './input-error.ts';
import type { Path } from './json.ts';
import { pasteHint } from './syntax-hint.ts';

const NEXT_STEPS: Partial<Record<YAMLError['code'], string>> = {
  DUPLICATE_KEY: 'Remove or rename one of the two keys.',
  TAB_AS_INDENT: 'Indent with spaces.',
  BLOCK_AS_IMPLICIT_KEY: 'Put quotes around text that holds ": ", and check the indentation.',
};

export function parseYamlDocuments(text: string, file: string): Field[] {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const options = { lineCounter, merge: true, prettyErrors: false, logLevel: 'silent' } as const;

  return parseAllDocuments(text, options).map((document) => {
    // An unknown tag is only a warning, yet it drops the first word of `!important note`.
    const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
    if (error) {
      const nextStep =
        pasteHint(text) ??
        NEXT_STEPS[error.code] ??
        'Check the indentation and quotes at or before this line.';
      throw new InputError(`invalid YAML: ${error.message}`, nextStep, { file, line: lineAt(error.pos[0]) });
    }
    let value: unknown;
    try {
      // The caller bounds what aliases expand to; the parser's own limit refuses 100 plain reuses.
      value = document.toJS({ maxAliasCount: -1 });
    } catch (cause) {
      const alias = /: (\S+)$/.exec(messageOf(cause))?.[1];
      const line = lineAt(Math.max(0, text.indexOf(`*${alias}`)));
      throw new InputError(`invalid YAML: ${messageOf(cause)}`, 'Quote text that starts with "*".', {
        file,
        line,
      });
    }
    return new Field(value, {
      file,
      lineOf: (path) => lineAt(offsetOf(document.contents, path)),
      spellingOf: (path) => {
        const node = document.getIn(path, true);
        return isScalar(node) ? node.source : undefined;
      },
    });
  });
}

/** Falls back to the nearest parent, which is where a missing key belongs. */
function offsetOf(root: unknown, path: Path): number {
  const startOf = (node: unknown): number | undefined => (isNode(node) ? node.range?.[0] : undefined);
  let node = root;
  let offset = startOf(root) ?? 0;
  for (const step of path) {
    if (isSeq(node)) {
      node = node.items[Number(step)];
      offset = startOf(node) ?? offset;
    } else if (isMap(node)) {
      const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step));
      node = pair?.value;
      offset = startOf(pair?.key) ?? offset;
    } else break;
  }
  return offset;
}
