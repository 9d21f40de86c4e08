import { canonicalJson, isObject } from '../config/json.ts';
import { validValues } from '../fuzz/generate.ts';
import { formatProblems } from '../schema/problem.ts';
import type { Schema } from '../schema/schema.ts';
import { SchemaNode } from '../schema/schema-node.ts';
import { eachSkill, type Rule } from './rule.ts';

/** Shown by arguments that were valid and no longer are, so that no keyword needs a rule of its own. */
function incompatibility(before: Schema, after: Schema): string | undefined {
  if (canonicalJson(before.json) === canonicalJson(after.json)) return undefined;
  const namesIn = (schema: Schema): string[] =>
    new SchemaNode(schema).shapes().flatMap(({ propertyNames }) => propertyNames);
  const kept = namesIn(after);
  const gone = namesIn(before).find((name) => !kept.includes(name));
  if (gone !== undefined) return `${gone} is gone`;
  const refused = validValues(before, { runs: 100, seed: 1 }).find(
    (value) => isObject(value) && !after.accepts(value),
  );
  return refused === undefined ? undefined : `now ${formatProblems(after.problems(refused))}`;
}

export const VERSION_RULE: Rule = {
  id: 'breaking-change',
  severity: 'warning',
  reason: 'Callers that worked with the baseline will fail, and nothing tells them why.',
  check: eachSkill(({ name, version, parameters }, { baseline }) => {
    const old = baseline?.get(name);
    const isBumped =
      version !== undefined && version.localeCompare(old?.version ?? '', 'en', { numeric: true }) > 0;
    const change = old && !isBumped && incompatibility(old.parameters, parameters);
    return change
      ? [
          {
            field: parameters.field,
            message: `changed its parameters with no version bump: ${change}`,
            fix: 'Raise the version, or keep the old calls valid.',
          },
        ]
      : [];
  }),
};
