import type { GateResult, Verdict } from './run.ts';

export function verdictOf(gates: GateResult[]): Verdict {
  return (
    (['fail', 'undecided'] as const).find((worst) => gates.some(({ status }) => status === worst)) ?? 'pass'
  );
}
