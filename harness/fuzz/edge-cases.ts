import { isObject, type JsonObject, own } from '../base/json.ts';
import type { SchemaNode, Shape } from '../schema/schema-node.ts';
import {
  depthOf,
  type Form,
  FULL_DEPTH,
  formsOf,
  freeKeysOf,
  isOfForm,
  lengthsOf,
  plainOf,
  plainOfForm,
  resized,
} from './forms.ts';
import { interleave, mapLazily, take } from './interleave.ts';
import { scalarsOf } from './scalars.ts';

/**
 * Values in which one part is an edge value, and the rest are plain or as in `base`. Varying one part at a time keeps
 * code that rejects one odd value early from hiding its bugs with the others. Some values may be invalid.
 */
export function edgeCasesOf(node: SchemaNode, base?: unknown, depth = 0): Iterable<unknown> {
  const ofForm = (form: Form): Iterable<unknown> =>
    edgeCasesOfForm(form, isOfForm(base, form) ? base : undefined, depthOf(node, depth));
  return interleave(formsOf(node).map(ofForm));
}

function* edgeCasesOfForm(form: Form, given: unknown, depth: number): Generator<unknown> {
  const { shape, type, choices } = form;
  if (choices) return yield* choices;
  if (type !== 'array' && type !== 'object') return yield* scalarsOf(shape, type).edges;
  const base = given ?? plainOfForm(form, depth);
  if (base === undefined) return;
  yield base;
  if (depth >= FULL_DEPTH) return;
  if (isObject(base)) yield* edgeCasesOfObject(shape, base, depth);
  else yield* edgeCasesOfList(shape, base as unknown[], depth);
}

function* edgeCasesOfObject(shape: Shape, base: JsonObject, depth: number): Generator<unknown> {
  const required = new Set(shape.required);
  const names = [...new Set([...shape.propertyNames, ...required])];
  const full = names
    .map((name) => [name, own(base, name) ?? plainOf(shape.property(name), depth + 1)] as const)
    .filter(([, value]) => value !== undefined);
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
      mapLazily(edgeCasesOf(shape.property(name), own(base, name), depth + 1), (value) =>
        withKey(name, value),
      ),
    ),
  ]);
}

function* edgeCasesOfList(shape: Shape, base: unknown[], depth: number): Generator<unknown> {
  const [least, most] = lengthsOf(shape);
  const ofLength = (length: number): unknown[] => resized(base, length, shape, depth);
  for (const length of new Set([least, 1, 2, 3, depth <= 1 ? most : 0]))
    if (length >= least && length <= most) yield ofLength(length);
  const tuple = [shape.json.prefixItems, shape.json.items].find(Array.isArray);
  const places = Math.min(most, tuple?.length ?? 1);
  const itemsAt = (index: number): Iterable<unknown> =>
    edgeCasesOf(shape.item(index), base[index], depth + 1);
  const start = ofLength(Math.max(least, places));
  // Unsorted and mixed, unlike the lists above.
  if (!tuple) yield [...take(itemsAt(0), Math.min(most, 8))].reverse();
  yield* interleave(
    Array.from({ length: places }, (_item, index) =>
      mapLazily(itemsAt(index), (item) => start.with(index, item)),
    ),
  );
}
