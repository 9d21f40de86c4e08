import { cached } from '../base/cached.ts';
import type { Field } from '../base/files/field.ts';
import { formatPath, type JsonObject, type Path } from '../base/json.ts';
import { FULL_DEPTH } from '../fuzz/forms.ts';
import type { Schema } from '../schema/schema.ts';
import { SchemaNode, type Shape } from '../schema/schema-node.ts';

/** A parameter at any depth. The one at depth 0 is the arguments as a whole. */
export interface Parameter {
  /** Such as `filter.tags[]`. */
  name: string;
  node: SchemaNode;
  shapes: Shape[];
  field: Field;
  /** Every valid call has it. */
  isRequired: boolean;
  depth: number;
}

const known = new WeakMap<Schema, Parameter[]>();

/** Each part of the schema once, however often it is referred to. */
export function parametersOf(schema: Schema): Parameter[] {
  return cached(known, schema, () => [...walk(schema, new SchemaNode(schema), [], true, new Set())]);
}

function* walk(
  schema: Schema,
  node: SchemaNode,
  path: Path,
  isRequired: boolean,
  seen: Set<JsonObject>,
): Generator<Parameter> {
  if (seen.has(node.json) || path.length > 2 * FULL_DEPTH) return;
  seen.add(node.json);
  const shapes = node.shapes();
  const name = formatPath(path).replaceAll('[0]', '[]');
  yield { name, node, shapes, field: schema.locate(node.path), isRequired, depth: path.length };
  for (const shape of shapes) {
    const required = new Set(shape.required);
    for (const key of shape.propertyNames)
      yield* walk(
        schema,
        shape.property(key),
        [...path, key],
        isRequired && shapes.length === 1 && required.has(key),
        seen,
      );
    if (shape.json.items) yield* walk(schema, shape.item(0), [...path, 0], false, seen);
  }
}
