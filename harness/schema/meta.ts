import type { ErrorObject, ValidateFunction } from 'ajv';
import { cached } from '../base/cached.ts';
import { isObject, type JsonObject } from '../base/json.ts';
import { newAjv, type SchemaVersion } from './compile.ts';

export const JSON_TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === 'string';
const isType: Check = (value) => JSON_TYPES.includes(value as string);
const setOf =
  (isItem: Check, minLength: number): Check =>
  (value) =>
    Array.isArray(value) &&
    value.length >= minLength &&
    new Set(value).size === value.length &&
    value.every(isItem);

/** Common keywords, each with a check that passes only values that are valid in both drafts. */
const QUICK_CHECKS: [keywords: string, check: Check][] = [
  ['type', (value) => isType(value) || setOf(isType, 1)(value)],
  ['description title format pattern $schema $ref', isText],
  ['default const', () => true],
  ['examples', Array.isArray],
  ['required', setOf(isText, 0)],
  ['enum', setOf((value) => value === null || typeof value !== 'object', 1)],
  ['minimum maximum exclusiveMinimum exclusiveMaximum', Number.isFinite],
  ['minLength maxLength minItems maxItems', (value) => Number.isInteger(value) && Number(value) >= 0],
  ['uniqueItems', (value) => typeof value === 'boolean'],
  ['items additionalProperties', passesQuickChecks],
  ['anyOf oneOf allOf', setOf(passesQuickChecks, 1)],
  ['properties $defs', (value) => isObject(value) && Object.values(value).every(passesQuickChecks)],
];
const CHECK_BY_KEYWORD = new Map(
  QUICK_CHECKS.flatMap(([keywords, check]) => keywords.split(' ').map((key) => [key, check])),
);

const metaValidators = new Map<SchemaVersion, ValidateFunction>();

/** Compiling a meta-schema takes a fifth of a short run, so it is skipped when the quick checks pass. */
export function metaError(json: JsonObject, draft: SchemaVersion): ErrorObject | undefined {
  if (passesQuickChecks(json)) return undefined;
  const validate = cached(metaValidators, draft, () => {
    const compiler = newAjv(draft, { strict: false, code: { optimize: false } });
    return compiler.getSchema(String(compiler.defaultMeta())) as ValidateFunction;
  });
  if (validate(json)) return undefined;
  return validate.errors?.reduce((a, b) => (b.instancePath.length > a.instancePath.length ? b : a));
}

function passesQuickChecks(json: unknown): boolean {
  if (!isObject(json)) return typeof json === 'boolean';
  return Object.entries(json).every(([keyword, value]) => CHECK_BY_KEYWORD.get(keyword)?.(value));
}
