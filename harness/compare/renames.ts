import { groupBy } from '../base/lists.ts';
import type { Project } from '../project/project.ts';
import { byName } from '../skill/skill.ts';
import { expectedCalls } from '../suite/case.ts';
import type { Baseline } from './baseline/baseline.ts';
import { caseDigest } from './baseline/setup.ts';

/** Maps new names to old ones. A renamed skill keeps its description, or has a case that differs only in the name. */
export function renamesSince(baseline: Baseline, { skills, cases }: Project): Map<string, string> {
  const [old, now] = [byName(baseline.skills), byName(skills)];
  const gone = new Set(baseline.skills.filter(({ name }) => !now.has(name)));
  const renames = new Map<string, string>();
  if (gone.size === 0) return renames;
  const known = cases.filter(({ id }) => baseline.cases?.has(id));
  const expecting = groupBy(
    known.flatMap((testCase) => expectedCalls(testCase).map(({ skill }) => ({ skill, testCase }))),
    ({ skill }) => skill,
  );
  for (const { name, description } of skills.filter((skill) => !old.has(skill.name))) {
    const someCases = (expecting.get(name) ?? []).slice(0, 3).map(({ testCase }) => testCase);
    const keepsACase = (oldName: string): boolean =>
      someCases.some(
        (one) => caseDigest(one, new Map([...renames, [name, oldName]])) === baseline.cases?.get(one.id),
      );
    const before =
      [...gone].find((skill) => description && skill.description === description) ??
      [...gone].find((skill) => keepsACase(skill.name));
    if (!before) continue;
    renames.set(name, before.name);
    gone.delete(before);
  }
  return renames;
}
