import { groupBy } from '../config/lists.ts';
import { SEVERITIES } from '../lint/rule.ts';
import { isLintFinding, type LintFinding, type Trial } from '../run/record.ts';

/** The findings of each rule, the gravest first. */
export function lintGroups(trials: Trial[]): [LintFinding, ...LintFinding[]][] {
  const findings = trials
    .flatMap((trial) => trial.findings.filter(isLintFinding))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return [...groupBy(findings, ({ kind, severity }) => `${kind} ${severity}`).values()];
}
