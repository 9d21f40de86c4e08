import { exactEntries, exactItems, rounded } from '../base/big-numbers.ts';
import { exactAt, isObject, type Path, show, textOf } from '../base/json.ts';
import { FORBIDDEN_SECRET } from '../base/secret-marks.ts';
import { Assignment } from './assignment.ts';
import type { Pattern } from './pattern.ts';
import type { Problem } from './problem.ts';
import type { Schema } from './schema.ts';

/** What a comparison of text ignores: letter case, or also spaces and some punctuation. */
export type Leniency = 'case' | 'loose' | undefined;

/** What a case accepts for one value. */
export type Matcher =
  | { kind: 'equals'; value: unknown; leniency?: Leniency }
  | { kind: 'object'; properties: Map<string, Matcher>; closed: boolean }
  | { kind: 'list'; items: Matcher[]; ordered: boolean }
  | { kind: 'oneOf' | 'allOf'; options: Matcher[] }
  | { kind: 'regex'; pattern: Pattern }
  | { kind: 'contains'; item: Matcher; leniency: Leniency }
  | { kind: 'near'; value: number; tolerance: number }
  | { kind: 'optional' | 'not'; inner: Matcher }
  | { kind: 'absent' }
  | { kind: 'schema'; schema: Schema }
  | { kind: 'from'; reference: string };

/** The values that a `$from` reference has in the results that the model had seen. */
export type EarlierResults = (reference: string) => unknown[];

export const ANY_ARGUMENTS: Matcher = { kind: 'object', properties: new Map(), closed: false };

/** Empty when the value matches. `undefined` stands for a key that was left out. */
export function mismatches(
  matcher: Matcher,
  value: unknown,
  earlier: EarlierResults,
  path: Path = [],
): Problem[] {
  if (matcher.kind === 'object' && isObject(value)) {
    const problems = [...matcher.properties].flatMap(([key, inner]) =>
      mismatches(inner, exactAt(value, key), earlier, [...path, key]),
    );
    const others = matcher.closed ? Object.keys(value).filter((key) => !matcher.properties.has(key)) : [];
    return [...problems, ...others.map((key) => ({ path: [...path, key], message: 'was not expected' }))];
  }
  if (matcher.kind === 'list' && matcher.ordered && hasLength(value, matcher.items.length)) {
    return matcher.items.flatMap((inner, index) =>
      mismatches(inner, exactAt(value, index), earlier, [...path, index]),
    );
  }
  if (matcher.kind === 'allOf')
    return matcher.options.flatMap((inner) => mismatches(inner, value, earlier, path));
  if (matches(matcher, value, earlier)) return [];

  const known = matcher.kind === 'from' ? earlier(matcher.reference) : undefined;
  const detail = known ? ` (${known.length > 0 ? show(known.at(-1)) : 'not yet returned'})` : '';
  return [{ path, message: `should be ${describeMatcher(matcher)}${detail}, got ${show(value)}` }];
}

export function matches(matcher: Matcher, value: unknown, earlier: EarlierResults): boolean {
  const test = (inner: Matcher, item: unknown = value): boolean => matches(inner, item, earlier);
  switch (matcher.kind) {
    case 'equals':
      return areEqual(matcher.value, value, matcher.leniency);
    case 'object':
      return isObject(value) && mismatches(matcher, value, earlier).length === 0;
    case 'list': {
      if (!hasLength(value, matcher.items.length)) return false;
      if (matcher.ordered) return matcher.items.every((inner, index) => test(inner, exactAt(value, index)));
      const assignment = new Assignment<Matcher, unknown>(matcher.items, test);
      return exactItems(value).every((item) => assignment.offer(item));
    }
    case 'oneOf':
      return matcher.options.some((inner) => test(inner));
    case 'allOf':
      return matcher.options.every((inner) => test(inner));
    case 'regex':
      return typeof value === 'string' && matcher.pattern.test(value);
    case 'contains':
      if (Array.isArray(value)) return exactItems(value).some((item) => test(matcher.item, item));
      if (typeof value !== 'string') return false;
      return textsOf(matcher.item, earlier)
        .map((text) => relaxText(text, matcher.leniency))
        .some((text) => text !== '' && relaxText(value, matcher.leniency).includes(text));
    case 'near':
      // The slack keeps a value on the very edge, such as 1.1 for 1 ± 0.1, inside.
      return (
        typeof rounded(value) === 'number' &&
        Math.abs(Number(value) - matcher.value) <= matcher.tolerance * (1 + 1e-9)
      );
    case 'optional':
      return value === undefined || test(matcher.inner);
    case 'not':
      return (
        !test(matcher.inner) && (matcher.inner.kind === 'absent' || !textOf(value).includes(FORBIDDEN_SECRET))
      );
    case 'absent':
      return value === undefined;
    case 'schema':
      return value !== undefined && matcher.schema.problems(rounded(value)).length === 0;
    case 'from':
      return earlier(matcher.reference).some((known) => areEqual(known, value));
  }
}

/** The pieces of text that a matcher stands for inside `$contains`. */
export function textsOf(matcher: Matcher, earlier: EarlierResults): string[] {
  if (matcher.kind === 'oneOf') return matcher.options.flatMap((option) => textsOf(option, earlier));
  const values =
    matcher.kind === 'from' ? earlier(matcher.reference) : matcher.kind === 'equals' ? [matcher.value] : [];
  return values.filter((value) => typeof value !== 'object' && value !== '').map(String);
}

/** A phrase that completes "should be …". */
export function describeMatcher(matcher: Matcher): string {
  switch (matcher.kind) {
    case 'equals':
      return show(matcher.value);
    case 'object': {
      const entries = [...matcher.properties].map(([key, inner]) => `${key}: ${describeMatcher(inner)}`);
      return `${matcher.closed ? 'exactly ' : ''}{${entries.join(', ')}}`;
    }
    case 'list':
      return `[${matcher.items.map(describeMatcher).join(', ')}]${matcher.ordered ? '' : ' in any order'}`;
    case 'oneOf':
      return matcher.options.map(describeMatcher).join(' or ');
    case 'allOf':
      return matcher.options.map(describeMatcher).join(' and ');
    case 'regex':
      return `text matching /${matcher.pattern.regex.source}/`;
    case 'contains':
      return `something containing ${describeMatcher(matcher.item)}`;
    case 'near':
      return `${matcher.value} ± ${matcher.tolerance}`;
    case 'optional':
      return `${describeMatcher(matcher.inner)} or absent`;
    case 'not':
      return `not (${describeMatcher(matcher.inner)})`;
    case 'absent':
      return 'absent';
    case 'schema':
      return `valid for ${show(matcher.schema.json)}`;
    case 'from':
      return `the result ${matcher.reference}`;
  }
}

function hasLength(value: unknown, length: number): value is unknown[] {
  return Array.isArray(value) && value.length === length;
}

/** `loose` is the rule of the Berkeley Function Calling Leaderboard, and imported cases need it unchanged. */
export function relaxText(text: string, leniency: Leniency): string {
  const folded = leniency ? text.normalize().toLowerCase() : text.normalize();
  return leniency === 'loose' ? folded.replace(/[ ,./\-_*^]/g, '').replaceAll("'", '"') : folded;
}

function areEqual(a: unknown, b: unknown, leniency?: Leniency): boolean {
  if (typeof a === 'string' && typeof b === 'string')
    return relaxText(a, leniency) === relaxText(b, leniency);
  return areIdentical(a, b);
}

function areIdentical(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  const entries = exactEntries(a);
  return (
    Array.isArray(a) === Array.isArray(b) &&
    entries.length === Object.keys(b).length &&
    entries.every(([key, item]) => areIdentical(item, exactAt(b, key)))
  );
}
