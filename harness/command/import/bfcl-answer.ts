import type { Field } from '../../base/files/field.ts';
import { isObject, type JsonObject } from '../../base/json.ts';
import { jsonTypeOf } from './bfcl-schema.ts';

/** In BFCL's list of acceptable values, empty text also means that the key may be left out. */
const BLANK = '';

/** The matcher for the arguments that BFCL accepts, or why it accepts none. */
export function argumentsMatcher(answer: Field, parameters: Field): JsonObject | string {
  const required = parameters
    .at('required')
    .oneOrMany()
    .map((name) => name.text());
  const unanswered = required.find((name) => !answer.has(name));
  if (unanswered) return `its answer lacks the required "${unanswered}"`;

  const matchers: [string, unknown][] = [];
  for (const [name, list] of answer.entries()) {
    const values = list.list().map(({ value }) => value);
    const parameter = parameters.at('properties', name).given;
    const options = parameter ? optionsOf(values, parameter) : [];
    const isOptional = values.includes(BLANK) && !required.includes(name);
    if (options.length > 0) matchers.push([name, anyOf(options, isOptional)]);
    else if (!isOptional) return `its answer has no value for "${name}" that the function takes`;
  }
  return { $exact: Object.fromEntries(matchers), $loose: true };
}

/** A matcher for each acceptable value that would get through BFCL's check of types. */
function optionsOf(values: unknown[], parameter: Field): unknown[] {
  const declared = declaredType(parameter);
  const typed = values.filter((value) => hasType(value, declared, values));
  // An answer of another type than the declared one stands for a variable, whose name is not normalised.
  if ((answerType(values) ?? declared) !== declared)
    return typed.map((value) =>
      typeof value === 'string' ? { $equals: value, $loose: false } : literal(value),
    );
  if (declared === 'object') return typed.map(objectMatcher);
  if (declared !== 'array') return typed;

  const itemType = parameter.has('items') ? declaredType(parameter.at('items')) : undefined;
  const fitsItems = (list: unknown[]): boolean =>
    !itemType ||
    values.some((other) => !Array.isArray(other) || list.every((item) => hasType(item, itemType, other)));
  const lists = [...typed, ...(values.includes(BLANK) ? [[]] : [])] as unknown[][];
  return lists.filter(fitsItems).map((list) => list.map(itemType === 'object' ? objectMatcher : literal));
}

/** Each key has a list of acceptable values of its own. */
function objectMatcher(answer: unknown): unknown {
  if (!isObject(answer)) return literal(answer);
  const matcherOf = (values: unknown): unknown =>
    Array.isArray(values) ? anyOf(values.map(literal), values.includes(BLANK)) : objectMatcher(values);
  return {
    $exact: Object.fromEntries(Object.entries(answer).map(([key, values]) => [key, matcherOf(values)])),
  };
}

/** `$loose` does not reach into a list or an object under `$equals`, just as BFCL goes only one level deep. */
function literal(value: unknown): unknown {
  return typeof value === 'object' && value !== null ? { $equals: value } : value;
}

function anyOf(options: unknown[], isOptional: boolean): unknown {
  const matcher = options.length === 1 ? options[0] : { $oneOf: options };
  return isOptional ? { $optional: matcher } : matcher;
}

function hasType(value: unknown, declared: string, answers: unknown[]): boolean {
  return typeOf(value) === declared || typeOf(value) === answerType(answers);
}

function answerType(values: unknown[]): string | undefined {
  const first = values.find((value) => value !== BLANK);
  return first === undefined ? undefined : typeOf(first);
}

// JSON has one type of number.
function declaredType(parameter: Field): string {
  return jsonTypeOf(parameter).replace('integer', 'number');
}

function typeOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}
