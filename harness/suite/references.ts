import type { Field } from '../base/files/field.ts';
import { suggest } from '../base/input-error.ts';
import { descend, textOf } from '../base/json.ts';

// Names may hold dots, so the name is matched as a prefix rather than split off.
export function refersTo(reference: string, skill: string): boolean {
  return reference.startsWith(skill) && /^([.[]|$)/.test(reference.slice(skill.length));
}

/** The `$from` references under `expect`. One to an unknown skill is refused, as are those of `if` and `forEach`. */
export function readReferences(expect: Field, names: () => string[]): string[] {
  const references: string[] = [];
  for (const [path, value] of descend(expect.value)) {
    const isStep = typeof path.at(-2) === 'number' && path.at(-1) === 'forEach';
    const isCondition = typeof path.at(-3) === 'number' && path.at(-2) === 'if';
    if (path.at(-1) !== '$from' && !isStep && !isCondition) continue;
    const reference = textOf(isCondition ? path.at(-1) : value);
    const inLoop = path.some(
      (_step, length) => length < path.length - 1 && expect.at(...path.slice(0, length)).has('forEach'),
    );
    if (inLoop && refersTo(reference, 'item')) continue;
    if (!names().some((name) => refersTo(reference, name))) {
      expect
        .at(...path)
        .fail(
          `"${reference}" does not start with the name of a skill`,
          suggest(reference.split(/[.[]/)[0] ?? '', names()),
        );
    }
    if (path.at(-1) === '$from') references.push(reference);
  }
  return references;
}
