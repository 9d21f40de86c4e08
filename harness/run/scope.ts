import { InputError } from '../config/input-error.ts';
import type { Skill } from '../skill/skill.ts';
import type { Case } from '../suite/case.ts';
import { select } from '../suite/select.ts';
import { type GoldenCase, goldenCases } from './golden-stage.ts';
import { type Project, refuseEmptyLibrary } from './project.ts';
import { type Run, STAGES, type Stage } from './record.ts';

export interface ScopeOptions {
  only?: Stage[];
  grep?: string;
  /** The command is that of the one stage in `only`, so the others do not count as left out. */
  alone?: boolean;
}

/** What `--only` and `--grep` leave of a project. */
export interface Scope {
  stages: Run['stages'];
  cases: Case[];
  golden: GoldenCase[];
  /** For the lint and fuzz stages. */
  skills: Skill[];
  partial: boolean;
}

export function scopeOf(
  { config, skills, cases: allCases }: Project,
  { only, grep, alone }: ScopeOptions,
): Scope {
  const stages = STAGES.map((name): Run['stages'][number] => {
    if (only && !only.includes(name)) return { name, status: 'left out' };
    if ((name === 'model' || name === 'faults') && !config.model) return { name, status: 'no model' };
    return {
      name,
      status:
        (name === 'lint' || name === 'fuzz' || name === 'faults') && !config[name] ? 'turned off' : 'ran',
    };
  });
  const isAsked = (...names: Stage[]): boolean =>
    stages.some(({ name, status }) => names.includes(name) && status !== 'left out');
  const needsCases = isAsked('scripted', 'model', 'faults');
  if (allCases.length === 0 && needsCases) {
    const nextStep =
      'Put a YAML file with "cases:" in suites/, or set "suites". The lint and fuzz commands need none.';
    throw new InputError('no cases were found', nextStep);
  }
  if (alone) refuseEmptyLibrary(skills);

  const all = [
    ...(alone ? [] : [...allCases, ...goldenCases(skills)]),
    ...(isAsked('lint', 'fuzz') ? skills : []).map((skill) => ({ id: skill.name, skill })),
  ];
  const chosen = grep === undefined ? all : select(all, grep);
  return {
    stages: alone ? stages.filter(({ status }) => status !== 'left out') : stages,
    cases: chosen.filter((one): one is Case => 'turns' in one),
    golden: chosen.filter((one): one is GoldenCase => 'sample' in one),
    skills: chosen.flatMap((one) => ('skill' in one && !('sample' in one) ? one.skill : [])),
    partial: chosen.length < all.length || (!alone && stages.some(({ status }) => status === 'left out')),
  };
}
