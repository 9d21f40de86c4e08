import {
  type AliasEvent,
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type Schema,
  type SequenceEvent,
  YAMLException,
} from 'js-yaml';
import { cached } from '../cached.ts';
import type { Origin } from './field.ts';
import { Outline } from './outline.ts';

type NodeEvent = ScalarEvent | AliasEvent | MappingEvent | SequenceEvent;

/** What a document's events were parsed from. */
export interface YamlSource {
  file: string;
  text: string;
  lineAt(offset: number): number;
}

/** Keeps of one document's events only what messages need. */
export function originOf(events: Event[], schema: Schema, { file, text, lineAt }: YamlSource): Origin {
  const outline = new Outline();
  const spellings = new Map<number, string>();
  const keys = new Map<string, string>();
  let next = 1;

  const keyOf = (event: NodeEvent): string => {
    if (event.type === EVENT_ID.ALIAS) return '';
    if (event.type !== EVENT_ID.SCALAR) YAMLException.throwAt(text, event.start, 'complex keys');
    const typed = getScalarValue(text, event);
    const key =
      event.style === SCALAR_STYLE.PLAIN ? String(schema.resolveImplicitScalarTag(typed).value) : typed;
    // One copy of a key serves all the cases that repeat it.
    return cached(keys, key, () => key);
  };
  const addValue = (key?: NodeEvent): void => {
    const event = events[next++] as NodeEvent;
    const line = lineAt(startOf(key ?? event));
    const entry = outline.add(line, key && keyOf(key));
    // The parser lets `user: &name Note: text` pass as a mapping.
    const isBlockMapping = event.type === EVENT_ID.MAPPING && event.style === COLLECTION_STYLE.BLOCK;
    if (key && isBlockMapping && lineAt(event.start) === line)
      YAMLException.throwAt(text, event.start, 'bad indentation of a mapping entry');
    if (event.type === EVENT_ID.SCALAR) {
      const typed = text.slice(event.valueStart, event.valueEnd);
      const { value } = schema.resolveImplicitScalarTag(typed);
      if (value !== null && String(value) !== typed) spellings.set(entry, typed);
    } else if (event.type !== EVENT_ID.ALIAS) {
      while (events[next]?.type !== EVENT_ID.POP)
        addValue(event.type === EVENT_ID.MAPPING ? (events[next++] as NodeEvent) : undefined);
      next++;
      outline.close(entry);
    }
  };
  addValue();
  return originFrom(file, outline, spellings);
}

/** -1 for a value that was left out. */
function startOf(event: NodeEvent): number {
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart;
  if (event.type !== EVENT_ID.SCALAR) return event.start;
  // The text of a block scalar starts on the line after its "|" or ">".
  return event.valueStart - Number(event.style >= SCALAR_STYLE.LITERAL_BLOCK);
}

// A function of its own, because closures made beside the events would keep them in memory.
function originFrom(file: string, outline: Outline, spellings: Map<number, string>): Origin {
  return {
    file,
    lineOf: (path) => outline.lineOf(path),
    spellingOf: (path) => spellings.get(outline.entryAt(path) ?? -1),
  };
}
