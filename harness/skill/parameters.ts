import type { Field } from '../base/files/field.ts';
import { isObject, type JsonObject, own, type Path } from '../base/json.ts';
import { JSON_TYPES } from '../schema/meta.ts';
import { readSchema } from '../schema/read-schema.ts';
import type { Schema } from '../schema/schema.ts';

const SCHEMA_HOLDERS =
  /properties$|^(\$defs|definitions|propertyNames|not|if|then|else|default|examples?|const|x-.*)$/i;

/** Reads a JSON Schema, or the flat form: a mapping or list of parameters that say `required: true`. */
export function readParameters(field: Field): Schema {
  if (!field.given) return readSchema(field, { type: 'object', properties: {} });
  if (Array.isArray(field.value) || !isJsonSchema(field.object())) return readFlat(field);

  const json = field.object();
  const schema = readSchema(field, 'type' in json ? json : { type: 'object', ...json });
  if (![schema.json.type].flat().includes('object')) {
    field
      .at('type')
      .fail(
        'broken schema: parameters must have "type: object"',
        'Put each parameter under "properties". For a parameter named "type", write type: {type: string}.',
      );
  }
  // Unknown keywords are ignored, so a parameter put here would never be validated.
  const [misplaced] =
    field
      .entries()
      .find(([key, { value }]) => !SCHEMA_HOLDERS.test(key) && typeof own(value, 'type') === 'string') ?? [];
  if (misplaced)
    field.at(misplaced).fail(`broken schema: "${misplaced}" is not a keyword`, 'Move it under "properties".');
  return schema;
}

/** Reads `returns`: a JSON Schema, a type's name, or the flat form. Other text is a description, and allows any result. */
export function readReturns(field: Field): Schema {
  const isType = (value: unknown): boolean => JSON_TYPES.includes(value as string);
  if (typeof field.value === 'string')
    return readSchema(field, isType(field.value) ? { type: field.value } : {});
  const values = Object.values(field.object());
  const isFlat =
    values.length > 0 &&
    !isJsonSchema(field.object()) &&
    !field.has('items') &&
    values.every((value) => isType(value) || isType(own(value, 'type')));
  return isFlat ? readFlat(field) : readSchema(field);
}

// Flat parameters may themselves be named "type" or "properties", so the values decide.
function isJsonSchema(json: JsonObject): boolean {
  const isName = (value: unknown): boolean => typeof value === 'string';
  if (isName(json.type) || isName(json.$schema) || isName(json.$ref)) return true;
  if (['type', 'anyOf', 'oneOf', 'allOf'].some((keyword) => Array.isArray(json[keyword]))) return true;
  return !('type' in json) && isObject(json.properties) && Object.values(json.properties).every(isObject);
}

function readFlat(field: Field): Schema {
  const parameters = new Map<string, Field>();
  const listed = Array.isArray(field.value);
  const entries = listed
    ? field.list().map((item) => [item.at('name').text(), item] as const)
    : field.entries();
  const names = field.at('required');
  const required = Array.isArray(names.value) ? names.list().map((name) => name.text()) : [];
  for (const [name, parameter] of entries) {
    if (name === 'required' && Array.isArray(parameter.value)) continue;
    if (parameters.has(name)) parameter.fail(`duplicate parameter "${name}"`, 'Rename or remove one.');
    parameters.set(name, parameter);
  }
  const locate = ([, name, ...rest]: Path): Field => parameters.get(String(name))?.at(...rest) ?? field;
  return readSchema(field, { type: 'object', ...hoistRequired([...parameters], required) }, locate);
}

function hoistRequired(entries: [string, Field][], listed: unknown[]): JsonObject {
  const flagged = entries.filter(([, field]) => requiredFlag(field)).map(([name]) => name);
  const required = [...new Set([...listed, ...flagged])];
  const properties = Object.fromEntries(entries.map(([name, field]) => [name, expand(field)]));
  return required.length > 0 ? { properties, required } : { properties };
}

function requiredFlag(field: Field): boolean {
  const required = field.at('required');
  return !Array.isArray(required.value) && (required.given?.flag() ?? false);
}

function expand(field: Field): JsonObject {
  if (typeof field.value === 'string') return { type: field.value };
  const { name, required, ...json } = field.object();
  if (Array.isArray(required)) json.required = required;
  if (isObject(json.items)) json.items = expand(field.at('items'));
  if (!isObject(json.properties)) return json;
  return { ...json, ...hoistRequired(field.at('properties').entries(), (json.required ?? []) as unknown[]) };
}
