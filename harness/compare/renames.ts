import { canonicalJson, isObject, type JsonObject, own } from '../base/json.ts';
import { groupBy } from '../base/lists.ts';
import type { Project } from '../project/project.ts';
import { byName, type Skill } from '../skill/skill.ts';
import { expectedCalls } from '../suite/case.ts';
import { refersTo } from '../suite/references.ts';
import type { Baseline } from './baseline/baseline.ts';
import { type CaseEntry, caseDigest } from './baseline/old-cases.ts';

/** What becomes of a skill's name, and of its parameters' names. */
export interface Rename {
  name: string;
  parameters: Map<string, string>;
}

/** By the name that a skill starts with. A skill in which nothing is renamed is left out. */
export type Renames = Map<string, Rename>;

/** From old names to today's. A renamed skill keeps its description, or has a case that differs only in names. */
export function renamesSince(baseline: Baseline, { skills, cases }: Project): Renames {
  const [old, now] = [byName(baseline.skills), byName(skills)];
  const renames: Renames = new Map();
  for (const skill of skills) {
    const before = old.get(skill.name);
    const rename = before && renameOf(before, skill);
    if (rename?.parameters.size) renames.set(skill.name, rename);
  }
  const gone = new Set(baseline.skills.filter(({ name }) => !now.has(name)));
  if (gone.size === 0) return renames;

  const digests = new Set([...(baseline.cases?.values() ?? [])].map(({ digest }) => digest));
  const expecting = groupBy(
    cases.flatMap((testCase) => expectedCalls(testCase).map(({ skill }) => ({ skill, testCase }))),
    ({ skill }) => skill,
  );
  for (const skill of skills.filter(({ name }) => !old.has(name))) {
    const someCases = (expecting.get(skill.name) ?? []).slice(0, 3).map(({ testCase }) => testCase);
    const keepsACase = (before: Skill): boolean => {
      const back = reversed(new Map([...renames, [before.name, renameOf(before, skill)]]));
      return someCases.some((one) => digests.has(caseDigest(renamed(one, back))));
    };
    const before =
      [...gone].find(({ description }) => description && description === skill.description) ??
      [...gone].find(keepsACase);
    if (!before) continue;
    renames.set(before.name, renameOf(before, skill));
    gone.delete(before);
  }
  return renames;
}

/** A renamed parameter keeps its schema, or else its description, or else its type. */
function renameOf(before: Skill, after: Skill): Rename {
  const propertiesOf = ({ parameters }: Skill): JsonObject =>
    (parameters.json.properties ?? {}) as JsonObject;
  const [old, now] = [propertiesOf(before), propertiesOf(after)];
  const gone = new Set(Object.keys(old).filter((name) => !Object.hasOwn(now, name)));
  const added = new Set(Object.keys(now).filter((name) => !Object.hasOwn(old, name)));
  const parameters = new Map<string, string>();
  for (const part of [undefined, 'description', 'type']) {
    const partOf = (schema: unknown): string => canonicalJson(part ? own(schema, part) : schema);
    for (const name of gone) {
      const kept = partOf(old[name]);
      const match = [...added].find((other) => kept !== undefined && partOf(now[other]) === kept);
      if (match === undefined) continue;
      parameters.set(name, match);
      gone.delete(name);
      added.delete(match);
    }
  }
  return { name: after.name, parameters };
}

export function reversed(renames: Renames): Renames {
  return new Map(
    [...renames].map(([from, { name, parameters }]) => [
      name,
      { name: from, parameters: new Map([...parameters].map(([old, now]) => [now, old])) },
    ]),
  );
}

/** The case with the new names wherever it speaks of skills and parameters. Its messages and values stay as they are. */
export function renamed({ field, ignored }: CaseEntry, renames: Renames): CaseEntry {
  if (renames.size === 0) return { field, ignored };
  const nameOf = (text: string): string => {
    const from = [...renames.keys()].find((name) => refersTo(text, name));
    return from === undefined ? text : `${renames.get(from)?.name}${text.slice(from.length)}`;
  };
  /** In a matcher, only `$from` names a skill, and only the outermost plain keys name parameters. */
  const inMatcher = (value: unknown, parameters?: Map<string, string>): unknown =>
    mapped(
      value,
      (item) => inMatcher(item, parameters),
      (key, item) => {
        if (key === '$from' && typeof item === 'string') return [key, nameOf(item)];
        return key.startsWith('$')
          ? [key, inMatcher(item, parameters)]
          : [parameters?.get(key) ?? key, inMatcher(item)];
      },
    );
  const inCalls = (value: unknown): unknown =>
    typeof value === 'string'
      ? nameOf(value)
      : mapped(value, inCalls, (key, item) => {
          if (key === 'if')
            return [key, mapped(item, inMatcher, (name, test) => [nameOf(name), inMatcher(test)])];
          const isStructure = Array.isArray(item) || ['then', 'else', 'forEach', 'calls'].includes(key);
          return isStructure
            ? [key, inCalls(item)]
            : [nameOf(key), inMatcher(item, renames.get(key)?.parameters)];
        });
  const inNames = (value: unknown): unknown =>
    typeof value === 'string'
      ? nameOf(value)
      : mapped(
          value,
          (item) => (isObject(item) ? item : inNames(item)),
          (key, item) => [nameOf(key), item],
        );
  const inCase = (value: unknown): unknown =>
    mapped(value, inCase, (key, item) => {
      if (key === 'turns' || key === 'expect') return [key, inCase(item)];
      if (key === 'calls') return [key, inCalls(item)];
      if (key === 'answer') return [key, inMatcher(item)];
      return [key, ['never', 'tools', 'mocks', 'authorize', 'confirm'].includes(key) ? inNames(item) : item];
    });
  return { field: field.holding(inCase(field.value)), ignored: ignored.map(nameOf) };
}

function mapped(
  value: unknown,
  ofItem: (item: unknown) => unknown,
  ofEntry: (key: string, item: unknown) => [string, unknown],
): unknown {
  if (Array.isArray(value)) return value.map((item) => ofItem(item));
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => ofEntry(key, item)))
    : value;
}
