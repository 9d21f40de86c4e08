import fc from 'fast-check';
import { cached } from '../base/cached.ts';
import type { JsonObject } from '../base/json.ts';
import type { SchemaNode, Shape } from '../schema/schema-node.ts';
import { depthOf, type Form, FULL_DEPTH, formsOf, freeKeysOf, lengthsOf, plainOfForm } from './forms.ts';
import { scalarsOf } from './scalars.ts';

const known = new WeakMap<JsonObject, fc.Arbitrary<unknown>[]>();

/** Random values, in which any number of parts are edge values. Some may be invalid, or have undefined parts. */
export function arbitraryOf(node: SchemaNode, depth = 0): fc.Arbitrary<unknown> {
  const byDepth = cached(known, node.json, () => []);
  if (!byDepth[depth]) {
    const forms = formsOf(node).map((form) => arbitraryOfForm(form, depthOf(node, depth)));
    byDepth[depth] = forms.length > 0 ? fc.oneof(...forms) : fc.constant(undefined);
  }
  return byDepth[depth];
}

function arbitraryOfForm(form: Form, depth: number): fc.Arbitrary<unknown> {
  const { shape, type, choices } = form;
  if (choices) return fc.constantFrom(...choices);
  if (type !== 'array' && type !== 'object') return scalarsOf(shape, type).random;
  if (depth >= FULL_DEPTH) return fc.constant(plainOfForm(form, depth));
  return type === 'array' ? lists(shape, depth) : objects(shape, depth);
}

function lists(shape: Shape, depth: number): fc.Arbitrary<unknown[]> {
  const [least, most] = lengthsOf(shape);
  const items = Array.from({ length: Math.max(least, Math.min(most, least + 4)) }, (_item, index) =>
    arbitraryOf(shape.item(index), depth + 1),
  );
  return fc
    .integer({ min: least, max: items.length })
    .chain((length) => fc.tuple(...items.slice(0, length)))
    .map((list) =>
      shape.json.uniqueItems ? [...new Map(list.map((item) => [JSON.stringify(item), item])).values()] : list,
    );
}

function objects(shape: Shape, depth: number): fc.Arbitrary<JsonObject> {
  const required = new Set(shape.required);
  const free = freeKeysOf(shape);
  const names = [...new Set([...shape.propertyNames, ...required, ...free])];
  const values = names.map((name) => {
    const value = arbitraryOf(shape.property(name), depth + 1);
    if (required.has(name)) return value;
    return fc.oneof(
      { arbitrary: value, weight: 1 },
      { arbitrary: fc.constant(undefined), weight: free.includes(name) ? 4 : 1 },
    );
  });
  // Two parameters of one kind are often equal, as in a trip from a place to itself.
  const kinds = names.map((name) => JSON.stringify({ ...shape.property(name).json, description: undefined }));
  const firstOfKind = new Map(kinds.map((kind, index) => [kind, index] as const).reverse());
  const areEqual = fc.constantFrom(false, false, true);
  return fc.tuple(fc.tuple(...values), areEqual).map(([drawn, isEqual]) => {
    const valueAt = (index: number): unknown =>
      isEqual && drawn[index] !== undefined
        ? (drawn[firstOfKind.get(kinds[index] as string) as number] ?? drawn[index])
        : drawn[index];
    return Object.fromEntries(
      names.map((name, index) => [name, valueAt(index)] as const).filter(([, value]) => value !== undefined),
    );
  });
}
