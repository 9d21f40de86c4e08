import type { Field } from '../base/files/field.ts';
import type { Skill } from '../skill/skill.ts';
import type { Target } from './targets.ts';

/** Only what will break a run is an error. A warning is likely to cost accuracy; a note is good practice. */
export const SEVERITIES = ['error', 'warning', 'note'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Issue {
  /** Absent when it is about the whole library. */
  skill?: Skill;
  field: Field;
  message: string;
  fix: string;
  /** In place of the rule's own. */
  severity?: Severity;
}

export interface LintInput {
  skills: Skill[];
  /** The API that the config names, if it is one whose limits are known. */
  target?: Target;
  /** The most skills that one request offers. */
  offered: number;
  /** The definitions in the baseline, by name. */
  baseline?: Map<string, Pick<Skill, 'version' | 'parameters'>>;
}

export interface Rule {
  id: string;
  severity: Severity;
  reason: string;
  check(input: LintInput): Issue[];
}

/** For a rule that looks at one skill at a time. */
export function eachSkill(check: (skill: Skill, input: LintInput) => Omit<Issue, 'skill'>[]): Rule['check'] {
  return (input) =>
    input.skills.flatMap((skill) => check(skill, input).map((issue) => ({ ...issue, skill })));
}
