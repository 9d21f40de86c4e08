import { isObject } from '../base/json.ts';

/** Makes a value as simple as it can while `stillFails` holds, within a number of tries. */
export async function shrink(
  value: unknown,
  isAllowed: (value: unknown) => boolean,
  stillFails: (value: unknown) => Promise<boolean>,
  tries: number,
): Promise<unknown> {
  let left = tries;
  for (const candidate of simpler(value)) {
    if (!isAllowed(candidate)) continue;
    if (left-- <= 0) break;
    if (await stillFails(candidate)) return shrink(candidate, isAllowed, stillFails, left);
  }
  return value;
}

/** The largest simplifications come first. Each makes the value strictly smaller, so shrinking ends. */
function* simpler(value: unknown): Generator<unknown> {
  if (typeof value === 'number') {
    if (!Number.isInteger(value)) yield Math.trunc(value) + 0;
    for (let step = Math.trunc(value); step !== 0; step = Math.trunc(step / 2))
      yield Math.trunc(value) - step;
  } else if (typeof value === 'string') {
    // A plain letter shows that the text does not matter, which an empty one would leave in doubt.
    if (value.length > 1) yield 'a';
    for (const chars of shorter([...value])) if (chars.length > 0) yield chars.join('');
  } else if (Array.isArray(value)) {
    yield* shorter(value);
    for (const [index, item] of value.entries())
      for (const one of simpler(item)) yield value.with(index, one);
  } else if (isObject(value)) {
    const entries = Object.entries(value);
    for (const some of shorter(entries)) yield Object.fromEntries(some);
    for (const [key, item] of entries) for (const one of simpler(item)) yield { ...value, [key]: one };
  }
}

function* shorter<Item>(items: Item[]): Generator<Item[]> {
  for (let size = items.length; size > 0; size = Math.floor(size / 2)) {
    // Among many items, a few cuts of each size are enough.
    for (let from = 0; from < items.length && from < 16 * size; from += size)
      yield items.toSpliced(from, size);
  }
}
