import type { Field } from '../base/files/field.ts';
import { isObject } from '../base/json.ts';

export interface LintConfig {
  /** Rules to turn off: for the skills that `only` names, or else for all. */
  off: { rule: string; field: Field; only?: Field[] }[];
}

/** Undefined for `lint: false`. */
export function readLintConfig(field: Field): LintConfig | undefined {
  if (!field.switchedOn(['off'])) return undefined;
  const off = field
    .at('off')
    .oneOrMany()
    .flatMap((entry): LintConfig['off'] =>
      isObject(entry.value)
        ? entry.entries().map(([rule, skills]) => ({ rule, field: skills, only: skills.oneOrMany() }))
        : [{ rule: entry.text(), field: entry }],
    );
  return { off };
}
