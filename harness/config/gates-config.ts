import type { Field } from './field.ts';

export const RATE_NAMES = ['routing', 'arguments', 'pass'] as const;
export type RateName = (typeof RATE_NAMES)[number];

const GATE_NAMES = [...RATE_NAMES, 'recall'] as const;

export interface Threshold {
  min: number;
  /** Compare the interval's lower bound rather than the point estimate. */
  confident: boolean;
}

export type GatesConfig = Partial<Record<(typeof GATE_NAMES)[number], Threshold>>;

export function readGatesConfig(field: Field): GatesConfig {
  field.section(GATE_NAMES);
  const gates: GatesConfig = {};
  for (const name of GATE_NAMES.filter((rate) => field.has(rate))) {
    const gate = field.at(name);
    if (typeof gate.value !== 'object' || !gate.given) gate.mustBe('a mapping', `Write ${name}: {min: 0.9}.`);
    gate.only(['min', 'confident']);
    gates[name] = {
      min: gate.at('min').number(0, 1),
      confident: gate.at('confident').given?.flag() ?? false,
    };
  }
  return gates;
}
