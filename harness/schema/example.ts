import { createRequire } from 'node:module';
import type * as FastCheck from 'fast-check';
import type { JsonObject } from '../base/json.ts';
import { compilePattern } from './pattern.ts';
import type { SchemaNode, Shape } from './schema-node.ts';
import { withinTimeLimit } from './time-limit.ts';

const FORMAT_EXAMPLES: Record<string, string> = {
  date: '2025-01-15',
  time: '09:30:00Z',
  'date-time': '2025-01-15T09:30:00Z',
  'iso-time': '09:30:00',
  'iso-date-time': '2025-01-15T09:30:00',
  duration: 'P1D',
  email: 'user@example.com',
  hostname: 'example.com',
  uri: 'https://example.com/',
  url: 'https://example.com/',
  uuid: '00000000-0000-4000-8000-000000000000',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  'json-pointer': '/example',
  byte: 'AAAA',
};

// Optional parts are filled in only this deep, which also stops the recursion of recursive schemas.
const FULL_DEPTH = 5;
const MAX_DEPTH = 12;
const MAX_SIZE = 1000;
const MAX_VALUES = 20_000;

interface FillState {
  full: boolean;
  depth: number;
  /** Shared by all parts of one example, as references and `minItems` multiply them. */
  budget: { values: number };
}

function initialState(full: boolean): FillState {
  return { full, depth: 0, budget: { values: MAX_VALUES } };
}

/**
 * A plain value for the node, the same on every run. It may not fit a complex schema, so validate it.
 * `full` includes optional properties.
 */
export function exampleOf(node: SchemaNode, full = false): unknown {
  return fill(node, initialState(full));
}

function fill(node: SchemaNode, { full, depth, budget }: FillState): unknown {
  if (budget.values-- <= 0 || depth > MAX_DEPTH) return null;
  const inner = { full: full && depth < FULL_DEPTH, depth: depth + 1, budget };
  let fallback: unknown;
  for (const shape of node.shapes()) {
    for (const candidate of examplesOf(shape, inner)) {
      if (node.problems(candidate).length === 0) return candidate;
      fallback ??= candidate;
    }
  }
  return fallback ?? null;
}

export function* examplesOf(
  shape: Shape,
  inner: FillState = { ...initialState(false), depth: 1 },
): Generator<unknown> {
  const { json, choices, types } = shape;
  if (Array.isArray(json.examples)) yield* json.examples;
  if (json.default !== undefined && json.default !== null) yield json.default;
  if (choices) return yield* choices;

  const impliedType = json.properties || json.required ? 'object' : json.items ? 'array' : 'string';
  for (const type of types.length > 0 ? types : [impliedType]) {
    if (type === 'string') yield* exampleTexts(json);
    else if (type === 'number' || type === 'integer') yield* exampleNumbers(json);
    else if (type === 'boolean') yield true;
    else if (type === 'null') yield null;
    else if (type === 'array') yield exampleList(shape, inner);
    else {
      const names = new Set([...(inner.full ? shape.propertyNames : []), ...shape.required]);
      yield Object.fromEntries([...names].map((name) => [name, fill(shape.property(name), inner)]));
    }
  }
}

function exampleList(shape: Shape, inner: FillState): unknown[] {
  const { minItems, maxItems = MAX_SIZE, prefixItems } = shape.json;
  const wanted = Math.max(
    Number(minItems ?? 0),
    Array.isArray(prefixItems) ? prefixItems.length : Number(inner.full),
  );
  const length = Math.min(wanted, Number(maxItems), MAX_SIZE);
  return Array.from({ length }, (_item, index) => fill(shape.item(index), inner));
}

function* exampleTexts({
  format,
  pattern,
  minLength = 0,
  maxLength = MAX_SIZE,
}: JsonObject): Generator<string> {
  if (typeof format === 'string' && Object.hasOwn(FORMAT_EXAMPLES, format))
    yield FORMAT_EXAMPLES[format] ?? '';
  yield 'example'.padEnd(Math.min(Number(minLength), MAX_SIZE), 'x').slice(0, Number(maxLength));
  if (typeof pattern === 'string') yield* textsMatching(pattern);
}

function exampleNumbers(json: JsonObject): number[] {
  const low = Number(json.minimum ?? json.exclusiveMinimum);
  const high = Number(json.maximum ?? json.exclusiveMaximum);
  const step = Number(json.multipleOf ?? 1);
  const above = (Math.floor(low / step) + 1) * step;
  const below = (Math.ceil(high / step) - 1) * step;
  return [step, low, above, high, below, (low + high) / 2].filter(Number.isFinite);
}

/** Empty for patterns that the generator cannot handle, such as lookarounds. */
export function textsMatching(source: string): string[] {
  // Loaded here because it is slow to load and most runs have no pattern to fill.
  const fc = createRequire(import.meta.url)('fast-check') as typeof FastCheck;
  try {
    const texts = (): string[] =>
      fc.sample(fc.stringMatching(compilePattern(source), { size: 'xsmall' }), { seed: 1, numRuns: 20 });
    return withinTimeLimit(texts) ?? [];
  } catch {
    return [];
  }
}
