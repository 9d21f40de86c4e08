import fc from 'fast-check';
import { isObject, own } from '../base/json.ts';
import type { Schema } from '../schema/schema.ts';
import { SchemaNode } from '../schema/schema-node.ts';
import { arbitraryOf } from './arbitrary.ts';
import { edgeCasesOf } from './edge-cases.ts';
import { formsOf } from './forms.ts';
import { interleave, take } from './interleave.ts';
import { type NearMiss, nearMisses } from './near-misses.ts';

interface GenerationOptions {
  runs: number;
  seed: number;
  /** Known good values, such as golden samples. Edge cases are made from them, as they get past the code's first checks. */
  bases?: unknown[];
}

/** The edge cases and near misses of a large schema are cut off at this many times `runs`. */
const MAX_RUNS_FACTOR = 5;
const TRIES_PER_VALUE = 20;

/** Edge cases, then random values: `runs` or more in all. Empty when the generator finds none. */
export function validValues(schema: Schema, { runs, seed, bases = [] }: GenerationOptions): unknown[] {
  const node = new SchemaNode(schema);
  const isValid = (value: unknown): boolean => hasNoUndefined(value) && schema.accepts(value);
  const starts = [...bases.slice(0, 3), undefined];
  const edgeCases = new Map<string, unknown>();
  const limit = Math.max(MAX_RUNS_FACTOR * runs, countChoices(node));
  for (const value of take(interleave(starts.map((base) => edgeCasesOf(node, base))), 4 * limit)) {
    if (isValid(value)) edgeCases.set(JSON.stringify(value), value);
    if (edgeCases.size >= limit) break;
  }

  const random: unknown[] = [];
  const wanted = Math.max(Math.ceil(runs / 2), runs - edgeCases.size);
  for (let round = 0; round < TRIES_PER_VALUE && random.length < wanted; round++) {
    // The generator ignores some keywords, such as "not", but arbitrary JSON may satisfy them by chance.
    const isStuck = round > 1 && random.length === 0;
    const source = isStuck ? fc.oneof(arbitraryOf(node), fc.jsonValue({ maxDepth: 2 })) : arbitraryOf(node);
    const drawn = fc.sample(source, { seed: seed * TRIES_PER_VALUE + round, numRuns: wanted });
    random.push(...drawn.filter(isValid));
  }
  return [...edgeCases.values(), ...random.slice(0, wanted)];
}

/** `runs` near misses made from the valid values, or fewer if the schema forbids little. */
export function invalidValues(schema: Schema, valid: unknown[], runs: number): NearMiss[] {
  const node = new SchemaNode(schema);
  const misses: NearMiss[] = [];
  // Every mistake is made in the plainest value, and then in others, the random ones first.
  const bases = [...valid.slice(0, 1), ...valid.slice(1).reverse()];
  for (const [index, base] of bases.entries()) {
    for (const miss of take(nearMisses(node, base), MAX_RUNS_FACTOR * runs)) {
      if (index > 0 && misses.length >= runs) return misses;
      if (hasNoUndefined(miss.value) && !schema.accepts(miss.value)) misses.push(miss);
    }
  }
  return misses;
}

/** The parameters that no valid value has. */
export function untestedParameters(schema: Schema, valid: unknown[]): string[] {
  const shapes = formsOf(new SchemaNode(schema)).map(({ shape }) => shape);
  const names = new Set(shapes.flatMap(({ propertyNames }) => propertyNames));
  const isTested = (name: string): boolean =>
    valid.some((value) => isObject(value) && Object.hasOwn(value, name));
  return [...names].filter((name) => own(schema.json.properties, name) !== false && !isTested(name));
}

/** How many edge cases it takes to try every value of the largest enum. */
function countChoices(node: SchemaNode): number {
  const shape = formsOf(node)[0]?.shape;
  const sizes =
    shape?.propertyNames.map((name) => formsOf(shape.property(name))[0]?.choices?.length ?? 0) ?? [];
  return Math.max(0, ...sizes) * (sizes.length + 2);
}

function hasNoUndefined(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return value !== undefined;
  return Object.values(value).every(hasNoUndefined);
}
