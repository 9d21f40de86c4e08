import type { Project } from '../project/project.ts';
import { type Comparison, ORDER, SETTINGS } from '../record/comparison.ts';
import { NONE } from '../record/confusion.ts';
import { partsThatDiffer } from '../skill/definition.ts';
import { byName, type Skill } from '../skill/skill.ts';
import { type Case, expectedCalls } from '../suite/case.ts';
import type { Baseline } from './baseline/baseline.ts';
import { settingsThatDiffer } from './baseline/settings.ts';
import { caseDigest } from './baseline/setup.ts';
import { renamesSince } from './renames.ts';

export interface SkillChange {
  name: string;
  before?: Skill;
  after?: Skill;
  parts: string[];
}

/** How a project differs from its baseline, as far as files can tell. */
export interface Changes {
  baseline: Baseline;
  skills: SkillChange[];
  settings: Comparison['settings'];
  /** The names of everything that can be undone: skills, the settings and the order. */
  edits: string[];
  cases: Record<'added' | 'removed' | 'edited', string[]>;
  /** The cases that are the same on both sides. */
  paired: Set<string>;
}

export function changesSince(original: Baseline, project: Project): Changes {
  const { config, skills, cases } = project;
  const oldNames = renamesSince(original, project);
  const newNames = new Map([...oldNames].map(([now, old]) => [old, now]));
  // Cases know a renamed skill by its new name, while the baseline's model is shown the old one.
  const renamed = (skill: Skill): Skill => {
    const name = newNames.get(skill.name);
    return name === undefined ? skill : { ...skill, name, shownAs: skill.name };
  };
  const baseline = { ...original, skills: original.skills.map(renamed) };
  const [old, now] = [byName(baseline.skills), byName(skills)];
  // A group is mostly a folder's name, which only routers show to a model.
  const showsGroups = [config, baseline.config].some(
    ({ agent: { router } }) => router.type === 'classifier' || router.select === 'groups',
  );
  const changed = [...new Set([...now.keys(), ...old.keys()])].flatMap((name): SkillChange[] => {
    const [before, after] = [old.get(name), now.get(name)];
    if (!before || !after) return [{ name, before, after, parts: [] }];
    const parts = partsThatDiffer(before, after).filter((part) => part !== 'group' || showsGroups);
    return parts.length > 0 ? [{ name, before, after, parts }] : [];
  });
  const settings = settingsThatDiffer(baseline, project);
  const kept = [...old.keys()].filter((name) => now.has(name));
  const isReordered = [...now.keys()].filter((name) => old.has(name)).some((name, at) => name !== kept[at]);

  const isAdded = (testCase: Case): boolean =>
    baseline.cases?.has(testCase.id) === false ||
    expectedCalls(testCase).some(({ skill }) => now.has(skill) && !old.has(skill));
  const isEdited = (testCase: Case): boolean =>
    baseline.cases !== undefined && baseline.cases.get(testCase.id) !== caseDigest(testCase, oldNames);
  const ids = { added: [] as string[], edited: [] as string[], paired: [] as string[] };
  for (const one of cases) ids[isAdded(one) ? 'added' : isEdited(one) ? 'edited' : 'paired'].push(one.id);
  const current = new Set(cases.map(({ id }) => id));
  const removed = [...(baseline.cases?.keys() ?? [])].filter((id) => !current.has(id));
  return {
    baseline,
    skills: changed,
    settings,
    edits: [
      ...changed.map(({ name }) => name),
      ...(settings.length > 0 ? [SETTINGS] : []),
      ...(isReordered ? [ORDER] : []),
    ],
    cases: { added: ids.added, removed, edited: ids.edited },
    paired: new Set(ids.paired),
  };
}

/** The skills that a case expects, or the group of those that expect none. */
export function groupsOf(testCase: Case): string[] {
  const names = [...new Set(expectedCalls(testCase).map(({ skill }) => skill))];
  return names.length > 0 ? names : [NONE];
}
