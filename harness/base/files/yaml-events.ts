import { EVENT_ID, type Event, parseEvents, YAMLException } from 'js-yaml';
import { MAX_NESTING } from '../json.ts';

// Only to protect the stack: the parser's depth is not quite that of the values.
const OPTIONS = { maxDepth: MAX_NESTING + 10 };

/** People close a bracket right under its key, as in JSON, and line values up with tabs. The parser takes neither. */
const LOOSE_SPACE = /\n *(?=[\]}])|(?<=\S) *\t[ \t]*/g;

/** The events hold offsets into the returned text, which has the same lines and values as the given one. */
export function readEvents(text: string): { text: string; events: Event[] } {
  try {
    return { text, events: parseEvents(text, OPTIONS) };
  } catch (error) {
    if (!(error instanceof YAMLException) || error.reason !== 'deficient indentation') throw error;
    const tidy = tidyOutsideScalars(text);
    return { text: tidy, events: parseEvents(tidy, OPTIONS) };
  }
}

function tidied(space: string): string {
  return space.startsWith('\n') ? `${space} ` : ' '.repeat(space.length);
}

function tidyOutsideScalars(text: string): string {
  const scalars = parseEvents(text.replace(LOOSE_SPACE, tidied), OPTIONS).filter(
    (event) => event.type === EVENT_ID.SCALAR,
  );
  let [next, shift] = [0, 0];
  return text.replace(LOOSE_SPACE, (space: string, offset: number) => {
    const tidy = tidied(space);
    shift += tidy.length - space.length;
    const last = offset + space.length - 1 + shift;
    while ((scalars[next]?.valueEnd ?? Number.POSITIVE_INFINITY) <= last) next++;
    return (scalars[next]?.valueStart ?? Number.POSITIVE_INFINITY) <= last ? space : tidy;
  });
}
