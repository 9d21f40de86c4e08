import { cached } from '../base/cached.ts';
import { Field } from '../base/files/field.ts';
import { isObject, type JsonObject, own } from '../base/json.ts';
import { Schema } from '../schema/schema.ts';
import { SchemaNode, Shape } from '../schema/schema-node.ts';
import { AWKWARD_KEYS } from './edge-values.ts';
import { scalarsOf } from './scalars.ts';

/** One way to satisfy a node: a branch of its unions, with one of its types or its listed values. */
export interface Form {
  shape: Shape;
  type: string;
  choices?: unknown[];
}

/** Optional parts go only this deep, which also ends recursive schemas. */
export const FULL_DEPTH = 4;
const MAX_DEPTH = 16;
export const MAX_ITEMS = 200;

const TYPE_HINTS: [type: string, keywords: RegExp][] = [
  ['object', /properties|required|^depend|propertyNames/i],
  ['array', /items|contains/i],
  ['number', /imum$|multipleOf/],
  ['string', /Length$|^pattern$|^format$/],
];
const ANY_TYPE = ['string', 'number', 'boolean', 'null', 'array', 'object'];

const known = new WeakMap<JsonObject, Form[]>();

export function formsOf(node: SchemaNode): Form[] {
  return cached(known, node.json, () => node.shapes().flatMap(formsOfShape));
}

/** A part that accepts anything counts as too deep to explore: nesting within it would show nothing new. */
export function depthOf({ json }: SchemaNode, depth: number): number {
  const acceptsAnything = Object.keys(json).every((key) => key === 'description' || key === 'title');
  return acceptsAnything && depth > 0 ? FULL_DEPTH : depth;
}

function formsOfShape(shape: Shape): Form[] {
  const { choices, json, nodes } = shape;
  if (nodes.some((node) => node.isFalse)) return [];
  const declared = nodes.flatMap((node) => (node.json.type ? [[node.json.type].flat() as string[]] : []));
  const isAllowed = (type: string): boolean =>
    declared.every((types) => types.includes(type) || (type === 'integer' && types.includes('number')));
  if (choices) {
    const allowed = choices.filter((choice) => isAllowed(typeOf(choice)));
    return allowed.length > 0 ? [{ shape, type: 'choice', choices: allowed }] : [];
  }
  // A schema without a type takes any, but code rightly expects the one that its keywords are for.
  const hinted = TYPE_HINTS.filter(([, keywords]) => Object.keys(json).some((key) => keywords.test(key)));
  const guessed = hinted.length > 0 ? hinted.map(([type]) => type) : ANY_TYPE;
  const types = declared.length > 0 ? [...new Set(declared.flat())].filter(isAllowed) : guessed;
  // Null goes last, so that the plain value is not null.
  return types
    .toSorted((a, b) => Number(a === 'null') - Number(b === 'null'))
    .map((type) => ({ shape, type }));
}

function typeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : Number.isInteger(value) ? 'integer' : typeof value;
}

function isScalar({ type }: Form): boolean {
  return type !== 'object' && type !== 'array';
}

/** A quick guess at whether the value has this form, by its type and its required keys. */
export function isOfForm(value: unknown, { shape, type, choices }: Form): boolean {
  if (choices) return choices.includes(value);
  if (!isObject(value)) return type === typeOf(value) || (type === 'number' && typeof value === 'number');
  const fitsChoices = (name: string): boolean =>
    formsOf(shape.property(name)).some((form) => form.choices?.includes(value[name]) ?? true);
  return type === 'object' && shape.required.every((name) => Object.hasOwn(value, name) && fitsChoices(name));
}

/** An ordinary value with nothing optional in it; undefined when none was found. */
export function plainOf(node: SchemaNode, depth = 0): unknown {
  if (depth > MAX_DEPTH) return undefined;
  const forms = formsOf(node);
  // Deep down, only one branch is tried, a scalar if there is one, so that a recursive union ends.
  const simplest = forms.find(isScalar) ?? forms[0];
  for (const form of depth > FULL_DEPTH && simplest ? [simplest] : forms) {
    const value = plainOfForm(form, depth);
    if (value !== undefined) return value;
  }
  return undefined;
}

export function plainOfForm({ shape, type, choices }: Form, depth: number): unknown {
  if (choices) return choices[0];
  if (type === 'array') {
    const [least, most] = lengthsOf(shape);
    const length = Math.min(most, Math.max(least, Number(depth < FULL_DEPTH)));
    const items = Array.from({ length }, (_item, index) => plainItem(shape, index, depth));
    return items.includes(undefined) ? (least === 0 ? [] : undefined) : items;
  }
  if (type !== 'object') return scalarsOf(shape, type).edges[0];
  const required = new Set(shape.required);
  const lacking = Number(shape.json.minProperties ?? 0) - shape.required.length;
  const spare =
    lacking > 0 ? [...shape.propertyNames, ...freeKeysOf(shape)].filter((name) => !required.has(name)) : [];
  const names = [...required, ...spare.slice(0, lacking)];
  const entries = names.map((name) => [name, plainOf(shape.property(name), depth + 1)] as const);
  return entries.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(entries);
}

/** A plain item of a list. Under `uniqueItems`, each index gets a different one. */
function plainItem(shape: Shape, index: number, depth: number): unknown {
  const node = shape.item(index);
  const [form] = formsOf(node);
  const distinct =
    shape.json.uniqueItems && form && isScalar(form)
      ? (form.choices ?? scalarsOf(form.shape, form.type).edges)
      : [];
  return distinct[index] ?? plainOf(node, depth + 1);
}

/** The list cut to a length, or filled up to it with plain items. */
export function resized(list: unknown[], length: number, shape: Shape, depth: number): unknown[] {
  return Array.from({ length }, (_item, index) => list[index] ?? plainItem(shape, index, depth) ?? null);
}

export function lengthsOf({ json }: Shape): [least: number, most: number] {
  const tuple = [json.prefixItems, json.items].find(Array.isArray);
  const isClosed = tuple && (json.items === false || json.additionalItems === false);
  const contained = json.contains === undefined ? 0 : Number(json.minContains ?? 1);
  const least = Math.max(Number(json.minItems ?? 0), contained);
  return [
    Math.min(least, 5 * MAX_ITEMS),
    Math.min(Number(json.maxItems ?? Math.max(least, MAX_ITEMS)), isClosed ? tuple.length : 5 * MAX_ITEMS),
  ];
}

/** Keys for an object that is a map. One that lists its keys gets no others, even if it does not forbid them. */
export function freeKeysOf(shape: Shape): string[] {
  const { additionalProperties, patternProperties, propertyNames, properties } = shape.json;
  const named = (json: unknown): string[] =>
    (own(json, 'enum') ?? scalarsOf(shapeOfText(json), 'string').edges) as string[];
  const patterned = Object.keys(patternProperties ?? {}).flatMap((pattern) => named({ pattern }).slice(0, 3));
  const isMap =
    isObject(additionalProperties) ||
    (properties === undefined && additionalProperties !== false) ||
    (additionalProperties !== false && propertyNames !== undefined);
  const isNarrowed = ['pattern', 'enum', 'format', 'minLength', 'maxLength'].some(
    (key) => own(propertyNames, key) !== undefined,
  );
  return [...patterned, ...(isMap ? (isNarrowed ? named(propertyNames).slice(0, 8) : AWKWARD_KEYS) : [])];
}

function shapeOfText(json: unknown): Shape {
  return new Shape([new SchemaNode(new Schema(json as JsonObject, '2020-12', Field.of(json)))]);
}
