import { groupBy } from '../base/lists.ts';
import { SEVERITIES } from '../lint/rule.ts';
import { type LintFinding, lintFindingsOf, type Trial } from '../record/run.ts';

/** The findings of each rule, the gravest first. */
export function lintGroups(trials: Trial[]): [LintFinding, ...LintFinding[]][] {
  const findings = lintFindingsOf(trials).sort(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
  );
  return [...groupBy(findings, ({ kind, severity }) => `${kind} ${severity}`).values()];
}
