import type { Field } from '../base/files/field.ts';

export interface FuzzConfig {
  /** The least number of valid values, and of invalid ones, for each skill. */
  runs: number;
  /** Remote, write and dangerous skills whose code may be fuzzed, by risk level, group or name. */
  execute: Field[];
  skip: Field[];
}

/** Undefined for `fuzz: false`. */
export function readFuzzConfig(field: Field): FuzzConfig | undefined {
  if (!field.switchedOn(['runs', 'execute', 'skip'])) return undefined;
  return {
    runs: field.at('runs').given?.integer(1, 10_000) ?? 100,
    execute: field.at('execute').oneOrMany(),
    skip: field.at('skip').oneOrMany(),
  };
}
