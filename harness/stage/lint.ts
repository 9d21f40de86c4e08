import { suggest } from '../base/input-error.ts';
import { groupBy } from '../base/lists.ts';
import type { Environment } from '../base/secrets.ts';
import type { LintConfig } from '../config/lint-config.ts';
import type { LintInput } from '../lint/rule.ts';
import { RULES } from '../lint/rules.ts';
import { targetOf } from '../lint/targets.ts';
import type { Project } from '../project/project.ts';
import { LIBRARY, type LintFinding, type Trial } from '../record/run.ts';
import { skillsNamed } from '../skill/implementation.ts';
import { byName, type Skill } from '../skill/skill.ts';
import { placeOf } from '../trial/trial-result.ts';

/** One trial for each selected skill, which only an error fails, and one for what concerns them all. */
export function runLintStage(
  selected: Skill[],
  project: Project,
  { off }: LintConfig,
  env: Environment,
  baseline?: Skill[],
): Trial[] {
  const findings = groupBy(lint(project, off, env, baseline), ({ skill }) => skill ?? LIBRARY);
  const names = [
    ...selected.map(({ name }) => name),
    ...(findings.has(LIBRARY) && selected.length > 0 ? [LIBRARY] : []),
  ];
  return names.map((name) => {
    const own = findings.get(name) ?? [];
    return {
      case: name,
      stage: 'lint',
      status: own.some(({ severity }) => severity === 'error') ? 'fail' : 'pass',
      findings: own,
    };
  });
}

function lint(
  { config, skills }: Project,
  off: LintConfig['off'],
  env: Environment,
  baseline?: Skill[],
): LintFinding[] {
  const ids = RULES.map(({ id }) => id);
  const exemptions = off.map(({ rule, field, only }) => {
    if (!ids.includes(rule)) field.fail(`there is no lint rule "${rule}"`, suggest(rule, ids));
    return { rule, skills: only && skillsNamed(only, skills) };
  });
  const { router, hideDangerous, module } = config.agent;
  const visible = skills.filter(
    ({ risk, instructions }) => !instructions && (!hideDangerous || risk !== 'dangerous'),
  );
  const input: LintInput = {
    skills,
    target: targetOf(config.model, env),
    offered: router.type === 'all' && !module ? visible.length : 0,
    baseline: baseline && byName(baseline),
  };
  return RULES.flatMap(({ id, reason, severity, check }) => {
    const own = exemptions.filter(({ rule }) => rule === id);
    if (own.some((exemption) => !exemption.skills)) return [];
    return check(input)
      .filter(({ skill }) => !skill || !own.some((exemption) => exemption.skills?.has(skill)))
      .map(
        ({ skill, field, message, fix, ...issue }): LintFinding => ({
          kind: id,
          message,
          skill: skill?.name,
          severity: issue.severity ?? severity,
          place: placeOf(field, config),
          reason,
          fix,
        }),
      );
  });
}
