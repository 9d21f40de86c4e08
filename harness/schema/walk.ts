import { isObject, type JsonObject, type Path, valueAt } from '../base/json.ts';
import { pathOf } from './problem.ts';

const SCHEMA_MAP_KEYWORDS = [
  'properties',
  'patternProperties',
  '$defs',
  'definitions',
  'dependentSchemas',
  'dependencies',
];
const SCHEMA_LIST_KEYWORDS = ['items', 'prefixItems', 'allOf', 'anyOf', 'oneOf'];
const ONE_SCHEMA_KEYWORDS = [
  'items',
  'additionalItems',
  'unevaluatedItems',
  'additionalProperties',
  'unevaluatedProperties',
  'contains',
  'propertyNames',
  'not',
  'if',
  'then',
  'else',
];
const SAME_VALUE_KEYWORDS = [
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
  'dependentSchemas',
  'dependencies',
];
const MAX_DEPTH = 500;

export function* subschemas(json: unknown, path: Path): Generator<[Path, JsonObject]> {
  if (!isObject(json)) return;
  yield [path, json];
  for (const [steps, child] of childrenOf(json)) yield* subschemas(child, [...path, ...steps]);
}

function childrenOf(json: JsonObject): [Path, unknown][] {
  return Object.entries(json).flatMap(([keyword, value]): [Path, unknown][] => {
    if (typeof value !== 'object' || value === null) return [];
    if ((Array.isArray(value) ? SCHEMA_LIST_KEYWORDS : SCHEMA_MAP_KEYWORDS).includes(keyword))
      return Object.entries(value).map(([key, item]) => [[keyword, key], item]);
    return ONE_SCHEMA_KEYWORDS.includes(keyword) ? [[[keyword], value]] : [];
  });
}

/** Undefined unless the reference is a JSON Pointer into the same schema. */
export function referencedPath(reference: string): Path | undefined {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  return pathOf(new URLSearchParams(`p=${reference.replace(/[+&]/g, encodeURIComponent)}`).get('p') ?? '');
}

/**
 * Counts the subschemas that a part of `root` stands for once its `$ref`s are followed: those that apply
 * to the same value, or also those for the values inside it. Infinite for circular references.
 */
export function expansionCounter(root: JsonObject, reach: 'value' | 'inside'): (part: unknown) => number {
  const sizes = new Map<unknown, number>();
  const applies = ([keyword]: Path): boolean =>
    reach === 'value'
      ? SAME_VALUE_KEYWORDS.includes(String(keyword))
      : keyword !== '$defs' && keyword !== 'definitions';
  const sizeOf = (part: unknown, depth = 0): number => {
    if (!isObject(part)) return 0;
    let size = sizes.get(part);
    if (size !== undefined) return size;
    sizes.set(part, Number.POSITIVE_INFINITY);
    if (depth > MAX_DEPTH) return Number.POSITIVE_INFINITY;
    const target = typeof part.$ref === 'string' ? referencedPath(part.$ref) : undefined;
    size = 1 + sizeOf(target && valueAt(root, target), depth + 1);
    for (const [steps, child] of childrenOf(part)) if (applies(steps)) size += sizeOf(child, depth + 1);
    sizes.set(part, size);
    return size;
  };
  return (part) => sizeOf(part);
}

export function patternsIn(json: JsonObject): [Path, source: string][] {
  return [...subschemas(json, [])].flatMap(([path, { pattern, patternProperties }]): [Path, string][] => [
    ...(typeof pattern === 'string' ? [[[...path, 'pattern'], pattern] as [Path, string]] : []),
    ...Object.keys(patternProperties ?? {}).map((key): [Path, string] => [
      [...path, 'patternProperties', key],
      key,
    ]),
  ]);
}
