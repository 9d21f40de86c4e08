import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { Field } from '../config/field.ts';
import { messageOf, suggest } from '../config/input-error.ts';
import { isObject, type JsonObject, type Path, show, valueAt } from '../config/json.ts';
import { pathOf } from './problem.ts';
import { compilePattern, type Draft, Schema } from './schema.ts';

export const JSON_TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];

const SCHEMA_MAPS = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas'];
const SCHEMA_LISTS = ['items', 'prefixItems', 'allOf', 'anyOf', 'oneOf'];
const SCHEMA_SINGLES = [
  'items',
  'additionalProperties',
  'contains',
  'propertyNames',
  'not',
  'if',
  'then',
  'else',
];

const metaValidators = new Map<Draft, ValidateFunction>();

/**
 * Checks a schema without compiling it, which is slow for a large library.
 * `json` may be a rewrite of the field's value; `locate` then finds where a part of it was written.
 */
export function readSchema(
  field: Field,
  json: JsonObject = field.object(),
  locate: (path: Path) => Field = (path) => field.at(...path),
): Schema {
  const draft = draftOf(json);
  const error = metaError(json, draft);
  if (error) {
    const path = pathOf(error.instancePath);
    const value = valueAt(json, path);
    locate(path).fail(...explain(error, path, value));
  }
  const schema = new Schema(json, draft, field, locate);
  let hasOtherReference = false;
  for (const [path, { pattern, $ref }] of subschemas(json, [])) {
    if (typeof pattern === 'string') readPattern(locate([...path, 'pattern']), pattern);
    if (typeof $ref !== 'string') continue;
    const target = referencedPath($ref);
    if (!target) hasOtherReference = true;
    else if (valueAt(json, target) === undefined) {
      locate([...path, '$ref']).fail(
        `broken schema: "${$ref}" points to nothing`,
        'Add the definition, or correct the reference.',
      );
    }
  }
  if (hasOtherReference) schema.validator();
  return schema;
}

export function readPattern(field: Field, source: string, flags = ''): RegExp {
  try {
    return compilePattern(source, flags);
  } catch (error) {
    field.fail(messageOf(error), 'Write it as a JavaScript regular expression.');
  }
}

/** Undefined unless the reference is a JSON Pointer into the same schema. */
export function referencedPath(reference: string): Path | undefined {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  return pathOf(new URLSearchParams(`p=${reference.replace(/[+&]/g, encodeURIComponent)}`).get('p') ?? '');
}

function draftOf(json: JsonObject): Draft {
  if (json.$schema !== undefined) return /draft-0\d/.test(String(json.$schema)) ? 'draft-07' : '2020-12';
  const hasTuple = [...subschemas(json, [])].some(([, { items }]) => Array.isArray(items));
  return hasTuple ? 'draft-07' : '2020-12';
}

function metaError(json: JsonObject, draft: Draft): ErrorObject | undefined {
  let validate = metaValidators.get(draft);
  if (!validate) {
    const compiler = new (draft === 'draft-07' ? Ajv : Ajv2020)({ strict: false, code: { optimize: false } });
    validate = compiler.getSchema(String(compiler.defaultMeta())) as ValidateFunction;
    metaValidators.set(draft, validate);
  }
  if (validate(json)) return undefined;
  return validate.errors?.reduce((a, b) => (b.instancePath.length > a.instancePath.length ? b : a));
}

function explain(error: ErrorObject, path: Path, value: unknown): [cause: string, nextStep: string] {
  const keyword = path.findLast((step) => typeof step === 'string');
  if (keyword === 'type' && path.at(-2) !== 'properties') {
    return [`broken schema: ${show(value)} is not a JSON Schema type`, suggest(String(value), JSON_TYPES)];
  }
  const nextStep =
    keyword === 'required'
      ? 'In a JSON Schema, "required" is a list of names beside "properties".'
      : 'Correct the schema.';
  return [`broken schema: "${keyword}" ${error.message}, not ${show(value, 60)}`, nextStep];
}

export function* subschemas(json: unknown, path: Path): Generator<[Path, JsonObject]> {
  if (!isObject(json)) return;
  yield [path, json];
  for (const [keyword, value] of Object.entries(json)) {
    if (SCHEMA_SINGLES.includes(keyword)) yield* subschemas(value, [...path, keyword]);
    const isCollection = Array.isArray(value)
      ? SCHEMA_LISTS.includes(keyword)
      : isObject(value) && SCHEMA_MAPS.includes(keyword);
    if (!isCollection) continue;
    for (const [key, item] of Object.entries(value as object))
      yield* subschemas(item, [...path, keyword, key]);
  }
}
