import type { Field } from './field.ts';

export const RATE_NAMES = ['routing', 'arguments', 'pass'] as const;
export type RateName = (typeof RATE_NAMES)[number];

export interface Threshold {
  min: number;
  /** Compare the interval's lower bound rather than the point estimate. */
  confident: boolean;
}

export type GatesConfig = Partial<Record<RateName, Threshold>>;

export function readGatesConfig(field: Field): GatesConfig {
  field.section(RATE_NAMES);
  const gates: GatesConfig = {};
  for (const name of RATE_NAMES.filter((rate) => field.has(rate))) {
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
