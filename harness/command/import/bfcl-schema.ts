import type { Field } from '../../base/files/field.ts';
import { isObject, type JsonObject } from '../../base/json.ts';

const PYTHON_TYPES = new Map([
  ['dict', 'object'],
  ['float', 'number'],
  ['tuple', 'array'],
  ['any', 'string'],
]);

export function jsonTypeOf(parameter: Field): string {
  const type = parameter.at('type').given?.text() ?? 'any';
  return PYTHON_TYPES.get(type) ?? type;
}

/** A function as the leaderboard offers it to a model. */
export function toolOf(definition: Field): JsonObject {
  const { name, description } = definition.object();
  const parameters = definition.at('parameters').given;
  return { name, description, parameters: parameters && { ...schemaOf(parameters), type: 'object' } };
}

function schemaOf(field: Field): JsonObject {
  const schema: JsonObject = { ...field.object(), type: jsonTypeOf(field) };
  if (isObject(schema.items)) schema.items = schemaOf(field.at('items'));
  if (isObject(schema.properties)) {
    const properties = field.at('properties').entries();
    schema.properties = Object.fromEntries(properties.map(([name, inner]) => [name, propertyOf(inner)]));
  }
  return schema;
}

function propertyOf(field: Field): JsonObject {
  const schema = schemaOf(field);
  if (field.at('type').value !== 'float') return schema;
  const description = `${schema.description ?? ''} This is a float type value.`;
  return { ...schema, description, format: 'float' };
}
