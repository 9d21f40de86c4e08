import type { Field } from '../config/field.ts';
import { isObject } from '../config/json.ts';
import { ANY_ARGUMENTS } from '../schema/matcher.ts';
import { readMatcher } from '../schema/read-matcher.ts';
import type { Route } from './case.ts';

const MAX_ROUTES = 256;

/** Reads `calls`, multiplying out its alternatives. */
export function readRoutes(calls: Field, order: 'exact' | 'any'): Route[] {
  if (!calls.given)
    calls.fail('"calls" has no value', 'Write calls: [] to expect no call, or list the calls.');
  const routes = readSequence(calls);
  return order === 'any' ? routes.map(asOneStep) : routes;
}

/** Splits `name` or `{name: arguments}`. */
export function readCallEntry(field: Field): [skill: string, argumentsField: Field | undefined] {
  if (!isObject(field.value)) return [field.text().trim(), undefined];
  const [entry, second] = field.entries();
  if (!entry || second) {
    return (second?.[1] ?? field).fail(
      'a call must have exactly one key, the name of the skill',
      'Write it like "- query_weather: {location: Paris}", with the arguments indented under the name.',
    );
  }
  return [entry[0], entry[1].given];
}

function readSequence(field: Field): Route[] {
  return field.oneOrMany().reduce<Route[]>(
    (routes, item) => {
      const endings = readItem(item);
      if (routes.length * endings.length > MAX_ROUTES) {
        item.fail(
          `the alternatives multiply to over ${MAX_ROUTES} sequences`,
          'Split the case, or use "extra".',
        );
      }
      return routes.flatMap((route) => endings.map((ending) => [...route, ...ending]));
    },
    [[]],
  );
}

function readItem(field: Field): Route[] {
  const [skill, operand] = readCallEntry(field);
  if (operand && Array.isArray(operand.value)) return readGroup(skill, operand);
  if (operand && !isObject(operand.value)) {
    operand.mustBe('a mapping of arguments', `Write it like ${skill}: {name: value}.`);
  }
  return [[[{ skill, arguments: operand ? readMatcher(operand) : ANY_ARGUMENTS, field }]]];
}

function readGroup(key: string, members: Field): Route[] {
  if (key !== 'parallel' && key !== 'oneOf') {
    members.fail(
      `"${key}" is followed by a list`,
      'Arguments are a mapping; groups are "parallel" and "oneOf".',
    );
  }
  if (members.list().length === 0) members.fail(`"${key}" is empty`, 'List at least one call.');
  if (key === 'oneOf') return members.list().flatMap(readSequence);
  if (members.list().some((member) => readItem(member).some((route) => route.length > 1))) {
    members.fail('"parallel" holds a sequence of calls', 'Move the sequence out, or use order: any.');
  }
  return readSequence(members).map(asOneStep);
}

function asOneStep(route: Route): Route {
  return route.length === 0 ? [] : [route.flat()];
}
