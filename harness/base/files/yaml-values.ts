import * as yaml from 'yaml';
import { isObject, type JsonObject } from '../json.ts';
import { Field } from './field.ts';
import { lineCounter, Outline } from './outline.ts';
import type { Fail } from './yaml-syntax.ts';

const MAX_ALIASED_VALUES = 2_000_000;
/** Aliases share a long text in memory, but each is a full copy once it is sent or saved. */
const CHARS_PER_VALUE = 64;
/** Inside quotes, YAML allows the control characters from U+007F on. */
const CONTROL = { quoted: /[^\t\n\r -\uffff]/, unquoted: /[^\t\n\r -~\x85\xa0-\ufffd]/ };
/** Such as 09 and 1e3, which are text in YAML 1.1 although the library reads them as numbers. */
const TEXT_IN_YAML_1_1 = /^[-+]?(0[0-7_]*[89][\d_]*|[\d_]*e[-+]?\d+|[\d_.]*e\d+)$/i;

/** Used in place of the library's `toJS`, which takes quadratic time on aliases and keeps no lines. */
export function documentReader(
  text: string,
  file: string,
  fail: Fail,
): (document: yaml.Document.Parsed) => Field {
  const lineAt = lineCounter(text);
  /** An anchor has no size until its value has been read to the end. */
  const anchors = new Map<string, { value?: unknown; size?: number }>();
  let [outline, isYaml11, valueCount, aliasedCount] = [new Outline(), false, 0, 0];

  function readEntry(node: yaml.ParsedNode | null, offset: number, key?: string): unknown {
    const entry = outline.add(lineAt(offset), key);
    const value = node && read(node);
    outline.close(entry, yaml.isScalar(node) && String(value) !== node.source ? node.source : undefined);
    return value;
  }

  function read(node: yaml.ParsedNode): unknown {
    if (yaml.isAlias(node)) return readAlias(node.source, node.range[0]);
    const anchor: { value?: unknown; size?: number } = {};
    if (node.anchor) anchors.set(node.anchor, anchor);
    const countBefore = valueCount++;
    if (yaml.isSeq(node)) anchor.value = node.items.map((item) => readEntry(item, item.range[0]));
    else anchor.value = yaml.isMap(node) ? readMapping(node) : readScalar(node);
    anchor.size = valueCount - countBefore;
    return anchor.value;
  }

  function readAlias(name: string, at: number): unknown {
    const anchor = anchors.get(name);
    if (!anchor) fail(at, `invalid YAML: unidentified alias "${name}"`, 'Quote text that starts with "*".');
    if (!anchor.size)
      fail(at, 'an alias stands inside its own anchor', 'Remove the alias, or move the anchor.');
    valueCount += anchor.size;
    aliasedCount += anchor.size;
    if (aliasedCount > MAX_ALIASED_VALUES + 2 * text.length)
      fail(at, 'aliases expand to millions of values', 'Nest fewer aliases.');
    return anchor.value;
  }

  function readScalar({ value, source, type, range: [start, end] }: yaml.Scalar.Parsed): unknown {
    valueCount += (end - start) / CHARS_PER_VALUE;
    const at = text.slice(start, end).search(CONTROL[type?.startsWith('QUOTE') ? 'quoted' : 'unquoted']);
    if (at >= 0) fail(start + at, 'invalid YAML: a control character', 'Remove it, or escape it inside "".');
    // The library would turn February 30 into March 2, and a hash such as 123e4567 into Infinity.
    if (value instanceof Date)
      return source.length > 10 || value.toJSON().startsWith(source) ? value : source;
    if (typeof value !== 'number') return typeof value === 'symbol' ? source : value;
    const isNumber = Number.isFinite(value) || /inf|nan/i.test(source);
    return isNumber && !(isYaml11 && TEXT_IN_YAML_1_1.test(source)) ? value : source;
  }

  function readMapping({ items }: yaml.YAMLMap.Parsed): JsonObject {
    const [entries, written] = [new Map<string, unknown>(), new Set<string>()];
    for (const pair of items) {
      const [key, at] = [read(pair.key), pair.key.range[0]];
      if (key instanceof Object)
        fail(at, 'invalid YAML: a key is a list or a mapping', 'Quote text that starts with "{" or "[".');
      const name = String(key);
      const value = readEntry(pair.value, at, name);
      // The library gives the merge key, <<, a symbol for its value.
      if (yaml.isScalar(pair.key) && typeof pair.key.value === 'symbol') {
        for (const source of [value].flat()) {
          if (!isObject(source)) fail(at, 'invalid YAML: "<<" merges only mappings', 'Give it a mapping.');
          for (const [name, value] of Object.entries(source))
            if (!entries.has(name)) entries.set(name, value);
        }
        continue;
      }
      if (written.has(name))
        fail(at, 'invalid YAML: duplicated mapping key', 'Remove or rename one of the two keys.');
      written.add(name);
      entries.set(name, value);
    }
    return Object.fromEntries(entries);
  }

  return ({ contents, schema }) => {
    [outline, isYaml11] = [new Outline(), schema.name === 'yaml-1.1'];
    anchors.clear();
    return new Field(readEntry(contents, contents?.range[0] ?? 0), outline.originIn(file));
  };
}
