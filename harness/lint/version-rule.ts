import { canonicalJson, isObject } from '../base/json.ts';
import { validValues } from '../fuzz/generate.ts';
import { formatProblems } from '../schema/problem.ts';
import type { Schema } from '../schema/schema.ts';
import { parametersOf } from './parameters.ts';
import { eachSkill, type Rule } from './rule.ts';

/** Describes a breaking change. It looks for arguments that are no longer valid, so no keyword needs a rule of its own. */
function incompatibility(before: Schema, after: Schema): string | undefined {
  if (canonicalJson(before.json) === canonicalJson(after.json)) return undefined;
  const kept = new Set(parametersOf(after).map(({ name }) => name));
  // A nested parameter is gone only if its parent still lists others; a free-form or shared parent lists none.
  const hasListedSiblings = (name: string): boolean =>
    [...kept].some((other) => other !== '' && parentOf(other) === parentOf(name));
  const gone = parametersOf(before).find(
    ({ name, depth }) => !kept.has(name) && (depth === 1 || hasListedSiblings(name)),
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
    if (!change) return undefined;
    const message = `changed its parameters with no version bump: ${change}`;
    return { field: parameters.field, message, fix: 'Raise the version, or keep the old calls valid.' };
  }),
};
