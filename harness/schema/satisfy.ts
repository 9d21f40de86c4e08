import { holdingDigits, rounded } from '../base/big-numbers.ts';
import { nearest } from '../base/input-error.ts';
import type { Path } from '../base/json.ts';
import { exampleOf, examplesOf, textsMatching } from './example.ts';
import { describeMatcher, type EarlierResults, type Matcher, matches, textsOf } from './matcher.ts';
import { type Problem, problemsUnder } from './problem.ts';
import { SchemaNode, type Shape } from './schema-node.ts';

/** The outcome of looking for a value that both a matcher and a schema accept. */
export interface DerivedValue {
  /** Undefined means "leave the key out". */
  value: unknown;
  /** Proof that no such value exists. */
  conflicts: Problem[];
  /** Part of the value was made up, so another value may fit even if the schema refuses this one. */
  guessed: boolean;
}

/** Results for `$from`. A `stand-in` proves only that the path exists; `unknown` results prove nothing. */
export type KnownResults = EarlierResults & { doubt?(reference: string): 'stand-in' | 'unknown' | undefined };

type MatcherOf<Kind> = Extract<Matcher, { kind: Kind }>;

export function satisfy(
  matcher: Matcher,
  node: SchemaNode,
  earlier: KnownResults,
  path: Path = [],
): DerivedValue {
  const attempt = (inner: Matcher): DerivedValue => satisfy(inner, node, earlier, path);
  const exactly = (value: unknown): DerivedValue => ({
    value,
    conflicts: problemsUnder(path, node.problems(rounded(value))),
    guessed: false,
  });
  const forEachShape = (build: (shape: Shape) => DerivedValue, type: string): DerivedValue => {
    const shapes = node.shapes().filter((shape) => shape.allows(type));
    if (shapes.length === 0) return conflict(matcher, path);
    const derived = pickBest(shapes.map(build), node);
    return derived.guessed || derived.conflicts.length > 0 ? derived : exactly(derived.value);
  };
  switch (matcher.kind) {
    case 'equals': {
      const derived = exactly(matcher.value);
      return derived.conflicts.length > 0 && matcher.leniency
        ? search(matcher, node, earlier, path)
        : derived;
    }
    case 'object':
      return forEachShape((shape) => satisfyObject(matcher, shape, earlier, path), 'object');
    case 'list':
      return forEachShape((shape) => satisfyList(matcher, shape, earlier, path), 'array');
    case 'oneOf':
      return pickBest(matcher.options.map(attempt), node);
    case 'optional':
      return attempt(matcher.inner);
    case 'absent':
      return { value: undefined, conflicts: [], guessed: false };
    case 'from': {
      const known = earlier(matcher.reference).map((value) => attempt({ kind: 'equals', value }));
      const doubt = earlier.doubt?.(matcher.reference);
      if (doubt === 'unknown' || (doubt && known[0]))
        return { value: known[0]?.value ?? null, conflicts: [], guessed: true };
      const message = `takes "${matcher.reference}", which no earlier call returns; mock it or declare "returns"`;
      return known.length > 0
        ? pickBest(known, node)
        : { value: null, conflicts: [{ path, message }], guessed: false };
    }
    default:
      return search(matcher, node, earlier, path);
  }
}

function satisfyObject(
  matcher: MatcherOf<'object'>,
  shape: Shape,
  earlier: KnownResults,
  path: Path,
): DerivedValue {
  const parts = new Map<string, DerivedValue>();
  for (const [key, inner] of matcher.properties) {
    const part = satisfy(inner, shape.property(key), earlier, [...path, key]);
    const refuse = (message: string): number => part.conflicts.push({ path: [...path, key], message });
    if (part.value === undefined && shape.required.includes(key))
      refuse('is required, but the case wants it absent');
    // An undeclared key is a conflict even if the schema allows extra keys, as the model is never told of it.
    const meant = shape.declares(key) ? undefined : nearest(key, shape.propertyNames);
    if (meant !== undefined) refuse(`is not a parameter (did you mean "${meant}"?)`);
    else if (part.value !== undefined && !shape.declares(key)) refuse('is not a parameter');
    parts.set(key, part);
  }
  for (const key of shape.required.filter((name) => !parts.has(name))) {
    const conflicts = matcher.closed
      ? [{ path: [...path, key], message: 'is required, but $exact omits it' }]
      : [];
    parts.set(key, { value: exampleOf(shape.property(key)), conflicts, guessed: true });
  }
  const present = [...parts].filter(([, part]) => part.value !== undefined);
  const derived = fromParts(Object.fromEntries(present.map(([key, part]) => [key, part.value])), [
    ...parts.values(),
  ]);
  // Such keywords can demand keys that the case leaves free and that were not filled in.
  const mayNeedMore = ['if', 'dependentRequired', 'dependencies', 'dependentSchemas', 'minProperties'];
  return { ...derived, guessed: derived.guessed || mayNeedMore.some((keyword) => keyword in shape.json) };
}

function satisfyList(
  matcher: MatcherOf<'list'>,
  shape: Shape,
  earlier: KnownResults,
  path: Path,
): DerivedValue {
  const parts = matcher.items.map((inner, index) =>
    satisfy(inner, shape.item(index), earlier, [...path, index]),
  );
  return fromParts(
    parts.map((part) => part.value),
    parts,
  );
}

/** Tries likely values for a matcher that accepts many. It reports a conflict only if no other could fit. */
function search(matcher: Matcher, node: SchemaNode, earlier: KnownResults, path: Path): DerivedValue {
  const shapes = node.shapes();
  const types = typesOf(matcher);
  const possible = shapes.filter((shape) => !types || types.some((type) => shape.allows(type)));
  let fallback: unknown;
  for (const value of candidates(matcher, possible, node, earlier)) {
    if (!matches(matcher, value, earlier)) continue;
    if (value === undefined || node.problems(rounded(value)).length === 0)
      return { value, conflicts: [], guessed: true };
    fallback ??= value;
  }
  const triedEverything = possible.every((shape) => shape.choices);
  return triedEverything
    ? conflict(matcher, path)
    : { value: fallback ?? null, conflicts: [], guessed: true };
}

function* candidates(
  matcher: Matcher,
  shapes: Shape[],
  node: SchemaNode,
  earlier: KnownResults,
): Generator<unknown> {
  const parts = matcher.kind === 'allOf' ? matcher.options : [matcher];
  const contained = parts.filter((part) => part.kind === 'contains');
  if (contained.length > 0) {
    yield contained.map((part) => textsOf(part.item, earlier)[0] ?? '').join(' ');
    for (const shape of shapes)
      yield holdingDigits(contained.map((part) => satisfy(part.item, shape.item(0), earlier).value));
  }
  for (const shape of shapes) yield* examplesOf(shape);
  for (const part of parts) {
    if (part.kind === 'regex') yield* textsMatching(part.pattern.regex.source);
    else if (part.kind === 'near') yield* [part.value, Math.round(part.value), part.value - part.tolerance];
    else if (part.kind === 'schema') yield exampleOf(new SchemaNode(part.schema));
    else if (part.kind === 'equals') yield part.value;
    else if (part.kind === 'not') yield* ['other', 0, false, undefined];
    else if (part.kind !== 'contains') yield satisfy(part, node, earlier).value;
  }
}

export function typesOf(matcher: Matcher): string[] | undefined {
  if (matcher.kind === 'regex') return ['string'];
  if (matcher.kind === 'contains') return ['string', 'array'];
  if (matcher.kind === 'near') return ['number'];
  return matcher.kind === 'allOf' ? matcher.options.map(typesOf).find(Boolean) : undefined;
}

function pickBest(candidates: DerivedValue[], node: SchemaNode): DerivedValue {
  const possible = candidates.filter((derived) => derived.conflicts.length === 0);
  if (possible.length <= 1) return possible[0] ?? (candidates[0] as DerivedValue);
  const fitting = possible.find(
    ({ value }) => value === undefined || node.problems(rounded(value)).length === 0,
  );
  return { ...(fitting ?? (possible[0] as DerivedValue)), guessed: true };
}

function fromParts(value: object, parts: DerivedValue[]): DerivedValue {
  return {
    value: holdingDigits(value),
    conflicts: parts.flatMap((part) => part.conflicts),
    guessed: parts.some((part) => part.guessed),
  };
}

function conflict(matcher: Matcher, path: Path): DerivedValue {
  const message = `can never be ${describeMatcher(matcher)} under its schema`;
  return { value: null, conflicts: [{ path, message }], guessed: false };
}
