import type { ErrorObject } from 'ajv';
import type { Field } from '../base/files/field.ts';
import { suggest } from '../base/input-error.ts';
import { type JsonObject, own, type Path, show, textOf, valueAt } from '../base/json.ts';
import { type SchemaVersion, sharedCompiler } from './compile.ts';
import { JSON_TYPES, metaError } from './meta.ts';
import { readPattern, refuseBackspace } from './pattern.ts';
import { pathOf } from './problem.ts';
import { MAX_EXPANSION, Schema } from './schema.ts';
import { expansionCounter, patternsIn, referencedPath, subschemas } from './walk.ts';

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
  for (const [path, source] of patternsIn(json)) readPattern(locate(path), source);
  const expansionOf = expansionCounter(json, 'value');
  let hasOtherReference = false;
  for (const [path, { $ref }] of subschemas(json, [])) {
    if (typeof $ref !== 'string') continue;
    const target = referencedPath($ref);
    if (!target) hasOtherReference = true;
    else if (valueAt(json, target) === undefined) {
      locate([...path, '$ref']).fail(
        `broken schema: "${$ref}" points to nothing`,
        'Add the definition, or correct the reference.',
      );
    } else if (expansionOf(valueAt(json, target)) > MAX_EXPANSION) {
      locate([...path, '$ref']).fail(
        `broken schema: "${$ref}" leads back to itself, or to over ${MAX_EXPANSION} schemas for one value`,
        'A schema may refer to itself only under "properties" or "items".',
      );
    }
  }
  if (hasOtherReference) schema.validator();
  return schema;
}

/** Also refuses unknown keywords and formats, which in a check would silently test nothing. */
export function readStrictSchema(field: Field): Schema {
  const schema = readSchema(field);
  const { RULES, formats } = sharedCompiler(schema.draft, false);
  for (const [path, part] of subschemas(schema.json, [])) {
    const unknown = Object.keys(part).find(
      (key) => !own(RULES.keywords, key) && !/^(x-|\$anchor$)/.test(key),
    );
    if (unknown !== undefined)
      field
        .at(...path, unknown)
        .fail(`unknown schema keyword "${unknown}"`, suggest(unknown, Object.keys(RULES.keywords)));
    if (typeof part.format === 'string' && !own(formats, part.format))
      field
        .at(...path, 'format')
        .fail(`unknown format "${part.format}"`, suggest(part.format, Object.keys(formats)));
  }
  for (const [path, source] of patternsIn(schema.json)) refuseBackspace(field.at(...path), source);
  return schema;
}

function draftOf(json: JsonObject): SchemaVersion {
  if (json.$schema !== undefined) return /draft-0\d/.test(textOf(json.$schema)) ? 'draft-07' : '2020-12';
  const hasTuple = [...subschemas(json, [])].some(([, { items }]) => Array.isArray(items));
  return hasTuple ? 'draft-07' : '2020-12';
}

function explain(error: ErrorObject, path: Path, value: unknown): [cause: string, nextStep: string] {
  const keyword = path.findLast((step) => typeof step === 'string');
  if (keyword === 'type' && path.at(-2) !== 'properties') {
    return [`broken schema: ${show(value)} is not a JSON Schema type`, suggest(textOf(value), JSON_TYPES)];
  }
  const nextStep =
    keyword === 'required'
      ? 'In a JSON Schema, "required" is a list of names beside "properties".'
      : 'Correct the schema.';
  return [`broken schema: "${keyword}" ${error.message}, not ${show(value, 60)}`, nextStep];
}
