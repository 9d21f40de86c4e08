import fc from 'fast-check';
import { cached } from '../base/cached.ts';
import { Field } from '../base/files/field.ts';
import type { JsonObject } from '../base/json.ts';
import { examplesOf } from '../schema/example.ts';
import { compilePattern } from '../schema/pattern.ts';
import { Schema } from '../schema/schema.ts';
import type { Shape } from '../schema/schema-node.ts';
import { EDGE_NUMBERS, EDGE_TEXTS, FORMAT_EDGES, LONG_TEXT_CHARS } from './edge-values.ts';

/** The values of one scalar type that a schema allows. */
interface Scalars {
  /** The plainest comes first. Empty when none was found. */
  edges: unknown[];
  /** Mostly valid. */
  random: fc.Arbitrary<unknown>;
}

const KEYWORDS = [
  'format',
  'pattern',
  'minLength',
  'maxLength',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
];
const LOOKAROUND = /\(\?<?[=!](?:[^()\\]|\\.|\([^()]*\))*\)|\\[bB]/g;
const LEAVES_FOLDER = /^\s*[/~\\]|\.\./;

/** Most parameters are constrained alike, so each set of constraints is worked out once. */
const known = new Map<string, Scalars>();

export function scalarsOf(shape: Shape, type: string): Scalars {
  const limits = shape.nodes.map(({ json }) =>
    Object.fromEntries(KEYWORDS.filter((key) => key in json).map((key) => [key, json[key]])),
  );
  const key = JSON.stringify([type, limits, shape.json.examples, shape.json.default]);
  return cached(known, key, () => build(shape, type, limits));
}

function build(shape: Shape, type: string, limits: JsonObject[]): Scalars {
  const place = shape.nodes.find(({ json }) => 'pattern' in json)?.field ?? Field.of(limits);
  const schema = new Schema({ type, allOf: limits }, '2020-12', place);
  const fits = (value: unknown): boolean => schema.accepts(value);
  const isNumber = type === 'number' || type === 'integer';
  const own = type === 'string' ? textsOf(shape.json) : isNumber ? numbersOf(limits, type) : undefined;
  // The validator knows few formats, so a format's own values must not give way to a generic example.
  const given = [shape.json.examples ?? [], shape.json.default ?? []].flat();
  const plain = FORMAT_EDGES.has(String(shape.json.format)) ? given : examplesOf(shape.as(type));
  const candidates = [...plain, ...(own?.edges ?? [false])];
  const edges = [...new Set(candidates)].filter(fits);
  if (edges.length === 0) return { edges, random: fc.constantFrom(null) };
  if (!own) return { edges, random: fc.constantFrom(...edges) };
  const checked = fc
    .tuple(own.random, fc.constantFrom(...edges))
    .map(([value, edge]) => (fits(value) ? value : edge));
  return { edges, random: fc.oneof(fc.constantFrom(...edges), checked) };
}

function textsOf({ format, pattern, minLength = 0, maxLength }: JsonObject): Scalars {
  const formatted = FORMAT_EDGES.get(String(format));
  if (formatted)
    return { edges: formatted, random: format === 'date' ? dates() : fc.constantFrom(...formatted) };

  const least = Math.min(Number(minLength), 10 * LONG_TEXT_CHARS);
  const most = Math.min(Number(maxLength ?? LONG_TEXT_CHARS), 10 * LONG_TEXT_CHARS);
  const matching = typeof pattern === 'string' ? matchingTexts(pattern) : undefined;
  const free = fc.oneof(
    ...(['grapheme-ascii', 'grapheme'] as const).map((unit) => fc.string({ unit, maxLength: 20 })),
  );
  const sized = (text: string): string =>
    [...text, ...'x'.repeat(Math.max(0, least - [...text].length))].slice(0, Math.max(least, most)).join('');
  const sampled = (matching ? fc.sample(matching, { seed: 1, numRuns: 200 }) : [])
    .filter((text) => text.length >= least && text.length <= most)
    .sort((a, b) => a.length - b.length);
  // A long text can make a careless pattern run for ever, in the validator too.
  const long =
    typeof pattern === 'string' && most > 24 ? [] : ['x'.repeat(most), '字'.repeat(Math.min(most, 300))];
  return {
    edges: [...EDGE_TEXTS.map(sized), ...sampled.slice(0, 6), ...sampled.slice(-6), ...long],
    random: (matching ?? free.map(sized)).map((text) =>
      LEAVES_FOLDER.test(text) ? `x${text.replaceAll('..', '.')}` : text,
    ),
  };
}

/** The generator cannot read lookarounds, so it goes without them, and what breaks them is filtered out. */
function matchingTexts(pattern: string): fc.Arbitrary<string> | undefined {
  try {
    const regex = compilePattern(pattern.replace(LOOKAROUND, ''));
    return fc.oneof(
      fc.stringMatching(regex, { size: 'xsmall' }),
      fc.stringMatching(regex, { size: 'small' }),
    );
  } catch {
    return undefined;
  }
}

function dates(): fc.Arbitrary<string> {
  return fc
    .date({ min: new Date('1900-01-01'), max: new Date('2100-12-31'), noInvalidDate: true })
    .map((date) => date.toISOString().slice(0, 10));
}

function numbersOf(limits: JsonObject[], type: string): Scalars {
  const boundsOf = (...keys: string[]): number[] =>
    limits.flatMap((json) => keys.map((key) => json[key])).filter((bound) => typeof bound === 'number');
  const [lows, highs] = [boundsOf('minimum', 'exclusiveMinimum'), boundsOf('maximum', 'exclusiveMaximum')];
  const low = lows.length > 0 ? Math.max(...lows) : Math.min(0, ...highs) - 1000;
  const high = highs.length > 0 ? Math.min(...highs) : Math.max(0, low) + 1000;
  const step = boundsOf('multipleOf').reduce((product, factor) => product * factor, 1);
  const isStepped = type === 'integer' || boundsOf('multipleOf').length > 0;
  const snap = (value: number): number =>
    (isStepped
      ? Number((Math.round(value / step) * step).toPrecision(Number.isInteger(step) ? 16 : 12))
      : value) + 0;
  const spread = fc
    .noBias(fc.integer({ min: 0, max: 9973 }))
    .map((part) => low + (high / 9973 - low / 9973) * part);
  const nudges = isStepped ? [0, step, -step] : [0, 1, -1, 0.001, -0.001];
  return {
    edges: [
      ...[...lows, ...highs].flatMap((bound) => nudges.map((nudge) => bound + nudge)),
      (low + high) / 2,
      ...EDGE_NUMBERS.filter((number) => step === 1 || Math.abs(number) <= 1e6),
    ].map(snap),
    random: fc.oneof(
      spread.map(snap),
      // Two decimals, as in prices and measures.
      spread.map((value) => snap(Number(value.toFixed(2)))),
    ),
  };
}
