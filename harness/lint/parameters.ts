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
  return cached(known, schema, () => findParameters(schema));
}

function findParameters(schema: Schema): Parameter[] {
  const found = new Map<JsonObject, Parameter>();
  const visit = (node: SchemaNode, path: Path, isRequired: boolean): void => {
    if (found.has(node.json) || path.length > 2 * FULL_DEPTH) return;
    const name = formatPath(path).replaceAll('[0]', '[]');
    const shapes = node.shapes();
    const field = schema.locate(node.path);
    found.set(node.json, { name, node, shapes, field, isRequired, depth: path.length });
    for (const shape of shapes) {
      const required = new Set(isRequired && shapes.length === 1 ? shape.required : []);
      for (const key of shape.propertyNames) visit(shape.property(key), [...path, key], required.has(key));
      if (shape.json.items) visit(shape.item(0), [...path, 0], false);
    }
  };
  visit(new SchemaNode(schema), [], true);
  return [...found.values()];
}
