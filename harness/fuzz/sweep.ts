import { isObject, type JsonObject, own } from '../base/json.ts';
import type { SchemaNode, Shape } from '../schema/schema-node.ts';
import {
  type Form,
  FULL_DEPTH,
  formsOf,
  freeKeysOf,
  isOfForm,
  lengthsOf,
  plainItem,
  plainOf,
  plainOfForm,
} from './forms.ts';
import { interleave, mapLazily, take } from './interleave.ts';
import { scalarsOf } from './scalars.ts';

/**
 * Values that each have one part at an edge, and the rest as in `base` or plain. Code that turns odd values away early
 * is thus still reached by each of the others. Some may be invalid.
 */
export function sweep(node: SchemaNode, base?: unknown, depth = 0): Iterable<unknown> {
  return interleave(
    formsOf(node).map((form) => sweepForm(form, isOfForm(base, form) ? base : undefined, depth)),
  );
}

function* sweepForm(form: Form, given: unknown, depth: number): Generator<unknown> {
  const { shape, type, choices } = form;
  if (choices) return yield* choices;
  if (type !== 'array' && type !== 'object') return yield* scalarsOf(shape, type).edges;
  const base = given ?? plainOfForm(form, depth);
  if (base === undefined) return;
  yield base;
  if (depth >= FULL_DEPTH) return;
  yield* isObject(base) ? sweepObject(shape, base, depth) : sweepList(shape, base as unknown[], depth);
}

function* sweepObject(shape: Shape, base: JsonObject, depth: number): Generator<unknown> {
  const required = new Set(shape.required);
  const names = [...new Set([...shape.propertyNames, ...required])];
  const filled = names.map(
    (name) => [name, own(base, name) ?? plainOf(shape.property(name), depth + 1)] as const,
  );
  const full = filled.filter(([, value]) => value !== undefined);
  const withKey = (name: string, value: unknown): JsonObject => ({ ...base, [name]: value });
  const keys = freeKeysOf(shape);
  yield Object.fromEntries(full);
  yield Object.fromEntries(full.filter(([name]) => required.has(name)));
  yield* interleave<unknown>([
    mapLazily(names, (left) =>
      Object.fromEntries(full.filter(([name]) => name !== left || required.has(name))),
    ),
    mapLazily(keys, (key) => withKey(key, plainOf(shape.property(key), depth + 1) ?? null)),
    ...[...names, ...keys.slice(0, 1)].map((name) =>
      mapLazily(
        sweep(
          shape.property(name),
          own(base, name),
          isAnything(shape.property(name)) ? FULL_DEPTH : depth + 1,
        ),
        (value) => withKey(name, value),
      ),
    ),
  ]);
}

function* sweepList(shape: Shape, base: unknown[], depth: number): Generator<unknown> {
  const [least, most] = lengthsOf(shape);
  const ofLength = (length: number): unknown[] =>
    Array.from({ length }, (_item, index) => base[index] ?? plainItem(shape, index, depth) ?? null);
  for (const length of new Set([least, 1, 2, 3, depth <= 1 ? most : 0]))
    if (length >= least && length <= most) yield ofLength(length);
  const tuple = [shape.json.prefixItems, shape.json.items].find(Array.isArray);
  const places = Math.min(most, tuple?.length ?? 1);
  const itemsAt = (index: number): Iterable<unknown> =>
    sweep(shape.item(index), base[index], isAnything(shape.item(index)) ? FULL_DEPTH : depth + 1);
  const start = ofLength(Math.max(least, places));
  // Unsorted and mixed, unlike the lists above.
  if (!tuple) yield [...take(itemsAt(0), Math.min(most, 8))].reverse();
  yield* interleave(
    Array.from({ length: places }, (_item, index) =>
      mapLazily(itemsAt(index), (item) => start.with(index, item)),
    ),
  );
}

/** Nesting anything within anything would fill the sample and show nothing new. */
export function isAnything({ json }: SchemaNode): boolean {
  return Object.keys(json).every((key) => key === 'description' || key === 'title');
}
