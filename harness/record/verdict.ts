import type { GateResult, Verdict } from './run.ts';

export function verdictOf(gates: GateResult[]): Verdict {
  return (
    (['fail', 'undecided'] as const).find((worst) => gates.some(({ status }) => status === worst)) ?? 'pass'
  );
}

/** A run that was cut short, or that gated nothing, is no pass. */
export function closeGates(decided: GateResult[], interruption?: string): GateResult[] {
  if (interruption) return [...decided, { name: 'finished', status: 'undecided', reason: interruption }];
  return decided.every(({ status }) => status === 'left out')
    ? [...decided, { name: 'evidence', status: 'undecided', reason: 'no gate applies to what was run' }]
    : decided;
}
