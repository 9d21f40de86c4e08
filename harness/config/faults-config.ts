import type { Field } from '../base/files/field.ts';

export const FAULT_KINDS = [
  'timeout',
  'server-error',
  'permission-denied',
  'rate-limit',
  'malformed-result',
] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

export interface FaultsConfig {
  /** Without it, the sample grows as far as is needed to reach every skill. */
  trials?: number;
  kinds: FaultKind[];
}

/** Undefined for `faults: false`. */
export function readFaultsConfig(field: Field): FaultsConfig | undefined {
  if (!field.switchedOn(['trials', 'kinds'])) return undefined;
  const named = field
    .at('kinds')
    .given?.oneOrMany()
    .map((kind) => kind.choice(FAULT_KINDS));
  if (named?.length === 0) field.at('kinds').fail('"kinds" is empty', 'Name one, or write faults: false.');
  return {
    trials: field.at('trials').given?.integer(1),
    kinds: FAULT_KINDS.filter((kind) => named?.includes(kind) ?? true),
  };
}
