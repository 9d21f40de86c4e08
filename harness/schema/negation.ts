import { rounded } from '../base/big-numbers.ts';
import type { Field } from '../base/files/field.ts';
import type { Path } from '../base/json.ts';
import { describeMatcher, type Matcher } from './matcher.ts';
import { typesOf } from './satisfy.ts';
import { MAX_SHAPES, type SchemaNode, type Shape } from './schema-node.ts';

const LIST_ADVICE =
  'For none of these values, write {$not: {$oneOf: [a, b]}}; for this list, {$not: {$equals: [a, b]}}.';

/** Refuses a `$not` that could never fail, because the value's `shapes` already rule out its operand. */
export function refuseIdleNot(operand: Field, inner: Matcher, shapes: Shape[], operators: string[]): void {
  const types = literalTypes(inner);
  const isPossible = !types || types.some((type) => shapes.some((shape) => shape.allows(type)));
  if (types?.some((type) => shapes.some((shape) => shape.types.includes(type)))) return;

  // Only a declared type shows that a list, or a key such as "contains", is meant literally.
  if (Array.isArray(operand.value) && operand.value.length > 0)
    operand.fail('"$not" holds a list, but the value is not declared as one', LIST_ADVICE);
  const meantOperator = operators.find((name) => operand.has(name.slice(1)));
  if (meantOperator) {
    operand.fail(
      `"$not" holds the key "${meantOperator.slice(1)}", but the value is not declared as an object`,
      `Write "${meantOperator}", or put a literal object under $equals.`,
    );
  }
  if (!isPossible) {
    operand.fail(
      `"$not" could never fail, as the schema does not let the value be ${describeMatcher(inner)}`,
      "Give a value of the parameter's type; quote a number that is text.",
    );
  }
}

/** What the schema says of the value that is tested at `path` within a matcher. */
export function shapesAt(root: SchemaNode, path: Path): Shape[] {
  return path.reduce((shapes: Shape[], step, index) => {
    const before = String(path[index - 1]);
    const into = (child: (shape: Shape) => SchemaNode): Shape[] =>
      shapes.flatMap((shape) => child(shape).shapes()).slice(0, MAX_SHAPES);
    if (typeof step === 'number')
      return /^\$(oneOf|allOf|contains)$/.test(before) ? shapes : into((shape) => shape.item(step));
    if (before === '$exact' || !step.startsWith('$')) return into((shape) => shape.property(step));
    return step === '$contains' ? into((shape) => shape.item(0)) : shapes;
  }, root.shapes());
}

/** The types that a matcher accepts, or undefined for any. Null gives undefined, so `$not: null` is allowed. */
function literalTypes(matcher: Matcher): string[] | undefined {
  if (matcher.kind === 'list') return ['array'];
  if (matcher.kind === 'object') return ['object'];
  if (matcher.kind === 'equals')
    return matcher.value === null
      ? undefined
      : [Array.isArray(matcher.value) ? 'array' : typeof rounded(matcher.value)];
  if (matcher.kind !== 'oneOf') return typesOf(matcher);
  const options = matcher.options.map(literalTypes);
  return options.every((types) => types !== undefined) ? options.flat() : undefined;
}
