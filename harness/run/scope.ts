import type { Host } from '../base/host.ts';
import { InputError } from '../base/input-error.ts';
import { type Changes, changesSince } from '../compare/changes.ts';
import { type Project, refuseEmptyLibrary } from '../project/project.ts';
import type { Access } from '../project/servers.ts';
import { type Run, STAGES, type Stage } from '../record/run.ts';
import type { Skill } from '../skill/skill.ts';
import { type GoldenCase, goldenCases } from '../stage/golden.ts';
import { allSkills, type Case } from '../suite/case.ts';
import { select } from '../suite/select.ts';

export interface ScopeOptions extends Access {
  only?: Stage[];
  grep?: string;
  /** Only the cases that the edits since the baseline are likely to touch. */
  changed?: boolean;
  /** False leaves out the config's baseline, and the gates that need one. */
  baseline?: boolean;
  /** The command is that of the one stage in `only`, so the others do not count as left out. */
  alone?: boolean;
}

/** What `--only`, `--grep` and `--changed` leave of a project. */
export interface Scope {
  stages: Run['stages'];
  cases: Case[];
  golden: GoldenCase[];
  /** For the lint and fuzz stages. */
  skills: Skill[];
  partial: boolean;
  /** Absent when no stage that runs has a use for the baseline. */
  changes?: Changes;
}

const NEED_CODE: Stage[] = ['golden', 'fuzz', 'faults'];

export async function scopeOf(project: Project, options: ScopeOptions, host: Host): Promise<Scope> {
  const { only, grep, changed, dryRun, alone } = options;
  const { config, skills, cases: allCases } = project;
  const hasOnlyInstructions =
    skills.length > 0 && allSkills(skills, allCases).every((skill) => skill.instructions);
  const stages = STAGES.map((name): Run['stages'][number] => {
    const needsModel = name === 'model' || name === 'faults';
    if ((only && !only.includes(name)) || (dryRun && !needsModel)) return { name, status: 'left out' };
    if (hasOnlyInstructions && NEED_CODE.includes(name)) return { name, status: 'does not apply' };
    if (needsModel && !config.model) return { name, status: 'no model' };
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
  if (changed && !config.baseline)
    throw new InputError(
      '--changed needs a baseline',
      'Use "skillgauge compare BASE", or set "baseline" in the config.',
    );
  const baseline = changed || isAsked('lint', 'tokens', 'model', 'faults') ? config.baseline : undefined;
  const changes =
    baseline &&
    changesSince(
      await (await import('../compare/baseline/baseline.ts')).loadBaseline(baseline, project, options, host),
      project,
    );
  const affected =
    changed && changes ? (await import('../compare/affected.ts')).affectedCases(changes, project) : undefined;

  const all = [
    ...(alone ? [] : [...allCases, ...goldenCases(skills)]),
    ...(isAsked('lint', 'fuzz', 'tokens') ? skills : []).map((skill) => ({ id: skill.name, skill })),
  ];
  const chosen = (grep === undefined ? all : select(all, grep)).filter(
    (one) => !affected || !('turns' in one) || affected.has(one),
  );
  return {
    stages: alone ? stages.filter(({ status }) => status !== 'left out') : stages,
    cases: chosen.filter((one): one is Case => 'turns' in one),
    golden: chosen.filter((one): one is GoldenCase => 'sample' in one),
    skills: chosen.flatMap((one) => ('skill' in one && !('sample' in one) ? one.skill : [])),
    changes,
    partial:
      Boolean(changed) ||
      chosen.length < all.length ||
      (!alone && stages.some(({ status }) => status === 'left out')),
  };
}

export function runs({ stages }: Scope, stage: Stage): boolean {
  return stages.some(({ name, status }) => name === stage && status === 'ran');
}

/** As they are typed. */
export function selectionOf({ only, grep, changed }: ScopeOptions): string[] {
  return [
    ...(only ? ['--only', only.join()] : []),
    ...(grep === undefined ? [] : ['--grep', grep]),
    ...(changed ? ['--changed'] : []),
  ];
}
