import { EVENT_ID, type Event, YAMLException } from 'js-yaml';

export const TOO_MANY_VALUES = 'aliases expand to millions of values';
export const CIRCULAR_ALIAS = 'an alias stands inside its own anchor';

const ALLOWANCE = 2_000_000;
/** A long text is shared in memory, but not once it is sent or saved. */
const CHARS_PER_VALUE = 64;

/** Adds up what the aliases of a file stand for, without expanding any. Merge keys count too. */
export function refuseAliasBombs(events: Event[], text: string): void {
  const anchors = new Map<string, { size?: number }>();
  const open: { anchor?: { size?: number }; before: number }[] = [];
  let [total, expanded] = [0, 0];

  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) {
      anchors.clear();
      open.push({ before: total });
    } else if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (closed?.anchor) closed.anchor.size = total - closed.before;
    } else if (event.type === EVENT_ID.ALIAS) {
      const { size } = anchors.get(text.slice(event.anchorStart, event.anchorEnd)) ?? { size: 0 };
      if (size === undefined) YAMLException.throwAt(text, event.anchorStart, CIRCULAR_ALIAS);
      total += size;
      expanded += size;
      if (expanded > ALLOWANCE + 2 * text.length)
        YAMLException.throwAt(text, event.anchorStart, TOO_MANY_VALUES);
    } else {
      const isScalar = event.type === EVENT_ID.SCALAR;
      const size = isScalar ? 1 + (event.valueEnd - event.valueStart) / CHARS_PER_VALUE : undefined;
      const anchor = event.anchorStart < 0 ? undefined : { size };
      if (anchor) anchors.set(text.slice(event.anchorStart, event.anchorEnd), anchor);
      if (!isScalar) open.push({ anchor, before: total });
      total += size ?? 1;
    }
  }
}
