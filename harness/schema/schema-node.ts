import { Field } from '../base/files/field.ts';
import { isObject, type JsonObject, type Path, valueAt } from '../base/json.ts';
import { readPattern } from './pattern.ts';
import type { Problem } from './problem.ts';
import type { Schema } from './schema.ts';
import { referencedPath } from './walk.ts';

export const MAX_SHAPES = 64;

/** One place in a schema. Without a schema it accepts anything. */
export class SchemaNode {
  constructor(
    private readonly schema?: Schema,
    readonly path: Path = [],
  ) {}

  get json(): JsonObject {
    const json = this.schema && valueAt(this.schema.json, this.path);
    return isObject(json) ? json : {};
  }

  get field(): Field {
    return this.schema?.locate(this.path) ?? Field.of(undefined);
  }

  /** The schema here is `false`, which no value satisfies. */
  get isFalse(): boolean {
    return this.schema !== undefined && valueAt(this.schema.json, this.path) === false;
  }

  problems(value: unknown): Problem[] {
    return this.schema?.problems(value, this.path) ?? [];
  }

  /** The ways to satisfy this node: one for each branch of a union, with `$ref` and `allOf` followed. */
  shapes(depth = 0): Shape[] {
    const { $ref, allOf, anyOf, oneOf } = this.json;
    if (depth > 8) return [new Shape([this])];
    const listed = (keyword: string, list: unknown): Shape[][] =>
      Array.isArray(list) ? list.map((_item, index) => this.child(keyword, index).shapes(depth + 1)) : [];
    const target = typeof $ref === 'string' ? referencedPath($ref) : undefined;
    const factors = [
      target ? new SchemaNode(this.schema, target).shapes(depth + 1) : [],
      ...listed('allOf', allOf),
      listed('anyOf', anyOf).flat(),
      listed('oneOf', oneOf).flat(),
      'if' in this.json ? this.conditionalShapes(depth) : [],
    ].filter((factor) => factor.length > 0);
    return factors.reduce(
      (shapes, factor) =>
        shapes
          .flatMap((shape) => factor.map(({ nodes }) => new Shape([...shape.nodes, ...nodes])))
          .slice(0, MAX_SHAPES),
      [new Shape([this])],
    );
  }

  /** The shapes of an `if`: with neither branch, with `if` and `then`, and with `else`. */
  private conditionalShapes(depth: number): Shape[] {
    const met = this.child('then')
      .shapes(depth + 1)
      .map(({ nodes }) => new Shape([this.child('if'), ...nodes]));
    return [new Shape([]), ...met, ...this.child('else').shapes(depth + 1)];
  }

  child(...steps: Path): SchemaNode {
    return new SchemaNode(this.schema, [...this.path, ...steps]);
  }
}

/** Nodes that all apply to one value. */
export class Shape {
  readonly json: JsonObject;

  constructor(
    readonly nodes: SchemaNode[],
    override: JsonObject = {},
  ) {
    this.json = Object.assign({}, ...nodes.map((node) => node.json), override);
  }

  /** This shape, narrowed to one type. */
  as(type: string): Shape {
    return new Shape(this.nodes, { type });
  }

  /** Empty when any type will do. */
  get types(): string[] {
    return [this.json.type ?? []].flat() as string[];
  }

  get required(): string[] {
    return this.nodes.flatMap(({ json }) => (json.required ?? []) as string[]);
  }

  get propertyNames(): string[] {
    return [...new Set(this.nodes.flatMap(({ json }) => Object.keys(json.properties ?? {})))];
  }

  /** The values that `const` or `enum` allows. */
  get choices(): unknown[] | undefined {
    if ('const' in this.json) return [this.json.const];
    return Array.isArray(this.json.enum) ? this.json.enum : undefined;
  }

  allows(type: string): boolean {
    const { types } = this;
    return types.length === 0 || types.includes(type) || (type === 'number' && types.includes('integer'));
  }

  /** Whether the schema lists this key, or takes unlisted keys: explicitly, or by listing none. */
  declares(name: string): boolean {
    const { properties, additionalProperties, patternProperties } = this.json;
    if (this.propertyNames.includes(name) || this.required.includes(name) || patternProperties) return true;
    return additionalProperties === undefined ? properties === undefined : additionalProperties !== false;
  }

  property(name: string): SchemaNode {
    const [patterned] = Object.keys(this.json.patternProperties ?? {}).flatMap((source) => {
      const node = this.find(['patternProperties', source]);
      return node && readPattern(node.field, source).test(name) ? node : [];
    });
    return (
      this.find(['properties', name]) ?? patterned ?? this.find(['additionalProperties']) ?? new SchemaNode()
    );
  }

  item(index: number): SchemaNode {
    const rest = Array.isArray(this.json.items) ? undefined : this.find(['items']);
    return (
      this.find(['prefixItems', index]) ??
      rest ??
      this.find(['items', index]) ??
      this.find(['additionalItems']) ??
      this.find(['contains']) ??
      new SchemaNode()
    );
  }

  private find(steps: Path): SchemaNode | undefined {
    return this.nodes.find(({ json }) => isObject(valueAt(json, steps)))?.child(...steps);
  }
}
