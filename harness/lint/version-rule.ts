import { canonicalJson, isObject } from '../base/json.ts';
import { validValues } from '../fuzz/generate.ts';
import { formatProblems } from '../schema/problem.ts';
import type { Schema } from '../schema/schema.ts';
import { parametersOf } from './parameters.ts';
import { eachSkill, type Rule } from './rule.ts';

/** Shown by arguments that were valid and no longer are, so that no keyword needs a rule of its own. */
function incompatibility(before: Schema, after: Schema): string | undefined {
  if (canonicalJson(before.json) === canonicalJson(after.json)) return undefined;
  const kept = new Set(parametersOf(after).map(({ name }) => name));
  // A part that is now free, or refers to another, is not listed but still takes what it did.
  const isListed = (name: string): boolean =>
    [...kept].some((other) => other !== '' && parentOf(other) === parentOf(name));
  const gone = parametersOf(before).find(
    ({ name, depth }) => !kept.has(name) && (depth === 1 || isListed(name)),
  );
  if (gone) return `${gone.name} is gone`;
  const refused = validValues(before, { runs: 100, seed: 1 }).find(
    (value) => isObject(value) && !after.accepts(value),
  );
  return refused === undefined ? undefined : `now ${formatProblems(after.problems(refused))}`;
}

function parentOf(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf('.')));
}

/** By the numbers alone, so that 2.0.0-rc.1 is not above 2.0.0. */
function isHigher(version = '', old = ''): boolean {
  const [now, before] = [version, old].map((text) => /\d+(?:[.-]\d+)*/.exec(text)?.[0] ?? '');
  return (now ?? '').localeCompare(before ?? '', 'en', { numeric: true }) > 0;
}

export const VERSION_RULE: Rule = {
  id: 'breaking-change',
  severity: 'warning',
  reason: 'Callers that worked with the baseline will fail, and nothing tells them why.',
  check: eachSkill(({ name, version, parameters }, { baseline }) => {
    const old = baseline?.get(name);
    const change = old && !isHigher(version, old.version) && incompatibility(old.parameters, parameters);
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
