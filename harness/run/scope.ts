import type { Host } from '../base/host.ts';
import { InputError } from '../base/input-error.ts';
import { changesSince } from '../compare/changes.ts';
import { type Project, refuseEmptyLibrary } from '../project/project.ts';
import type { ServerAccess } from '../project/servers.ts';
import type { Run, StageStatus } from '../record/run.ts';
import { type GoldenCase, goldenCases } from '../stage/golden.ts';
import type { Selection, Stage } from '../stage/stage.ts';
import { STAGES } from '../stage/stages.ts';
import { allSkills, type Case } from '../suite/case.ts';
import { select } from '../suite/select.ts';

export interface ScopeOptions extends ServerAccess {
  only?: string[];
  grep?: string;
  /** Only the cases that the edits since the baseline are likely to touch. */
  changed?: boolean;
  /** False leaves out the config's baseline, and the gates that need one. */
  baseline?: boolean;
  /** The command is that of the one stage in `only`, so the others do not count as left out. */
  alone?: boolean;
}

export type Scope = Selection & Pick<Run, 'partial'>;

/** What `--only`, `--grep` and `--changed` leave of a project. */
export async function scopeOf(project: Project, options: ScopeOptions, host: Host): Promise<Scope> {
  const { only, grep, changed, dryRun, alone } = options;
  const { config, model, skills, cases: allCases } = project;
  const hasOnlyInstructions =
    skills.length > 0 && allSkills(skills, allCases).every((skill) => skill.instructions);
  const statusOf = (stage: Stage): StageStatus => {
    if ((only && !only.includes(stage.name)) || (dryRun && !stage.needsModel)) return 'left out';
    if (hasOnlyInstructions && stage.needsCode) return 'does not apply';
    if (stage.needsModel && !model) return 'no model';
    return stage.isOn?.(config) === false ? 'turned off' : 'ran';
  };
  const asked = STAGES.filter((stage) => statusOf(stage) !== 'left out');
  if (allCases.length === 0 && asked.some(({ tests }) => tests === 'cases')) {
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
  const baseline = changed || asked.some(({ usesBaseline }) => usesBaseline) ? config.baseline : undefined;
  const changes =
    baseline &&
    changesSince(
      await (await import('../compare/baseline/baseline.ts')).loadBaseline(baseline, project, options, host),
      project,
    );
  const affected =
    changed && changes ? (await import('../compare/affected.ts')).affectedCases(changes, project) : undefined;

  const testedSkills = asked.some(({ tests }) => tests === 'skills') ? skills : [];
  const all = [
    ...(alone ? [] : [...allCases, ...goldenCases(skills)]),
    ...testedSkills.map((skill) => ({ id: skill.name, skill })),
  ];
  const chosen = (grep === undefined ? all : select(all, grep)).filter(
    (one) => !affected || !('turns' in one) || affected.has(one),
  );
  return {
    stages: (alone ? asked : STAGES).map((stage) => ({ name: stage.name, status: statusOf(stage) })),
    cases: chosen.filter((one): one is Case => 'turns' in one),
    samples: chosen.filter((one): one is GoldenCase => 'sample' in one),
    skills: chosen.flatMap((one) => ('skill' in one && !('sample' in one) ? one.skill : [])),
    isNarrowed: grep !== undefined,
    changes,
    partial: Boolean(changed) || chosen.length < all.length || (!alone && asked.length < STAGES.length),
  };
}

/** The options that narrow a run, as they are typed. */
export function selectionOf({ only, grep, changed }: ScopeOptions): string[] {
  return [
    ...(only ? ['--only', only.join()] : []),
    ...(grep === undefined ? [] : ['--grep', grep]),
    ...(changed ? ['--changed'] : []),
  ];
}
