import { type GatesConfig, RATE_NAMES, type RateName } from '../config/gates-config.ts';
import type { GateResult, Trial } from '../record/run.ts';
import { type Case, expectedCalls, judgesRouting } from '../suite/case.ts';
import { allMustPass, type GateVerdict, ruleOnRate } from './rulings.ts';

/** Rules on a gate over the model trials of the cases that it covers. */
export type CaseRuler = (
  covers: (testCase: Case) => boolean,
  rule: (own: Trial[]) => GateVerdict,
) => GateVerdict;

/** The cases that must all pass when there is no threshold. */
export interface Coverage {
  name: string;
  covers(testCase: Case): boolean;
}

export const EVERY_CASE: Coverage = { name: 'every case', covers: () => true };

export const expectsCalls = (testCase: Case): boolean => expectedCalls(testCase).length > 0;

const MEASURES: Record<RateName, (testCase: Case) => boolean> = {
  routing: judgesRouting,
  arguments: expectsCalls,
  pass: () => true,
};

export const BY_GREP: GateVerdict = { status: 'left out', reason: '--grep leaves out its cases' };

/** The thresholds on rates, then `everyCase` unless one of them stands in for it, then the critical cases. */
export function caseGates(
  gates: GatesConfig,
  cases: Case[],
  ruleOn: CaseRuler,
  everyCase: Coverage | undefined,
): GateResult[] {
  const decided = RATE_NAMES.flatMap((name): GateResult[] => {
    const minimum = gates[name];
    if (!minimum) return [];
    const rule = (own: Trial[]): GateVerdict =>
      ruleOnRate(
        name,
        minimum,
        own.filter(({ stage }) => stage === 'model'),
      );
    return [{ name, ...ruleOn(MEASURES[name], rule) }];
  });
  const hasThreshold =
    gates.pass || decided.some(({ name, reason }) => name === 'routing' && reason !== BY_GREP.reason);
  if (!hasThreshold && everyCase)
    decided.push({ name: everyCase.name, ...ruleOn(everyCase.covers, allMustPass) });
  if (cases.some(({ critical }) => critical))
    decided.push({ name: 'critical', ...ruleOn(({ critical }) => critical, allMustPass) });
  return decided;
}

export function trialsOf(trials: Trial[], cases: Case[]): Trial[] {
  const ids = new Set(cases.map(({ id }) => id));
  return trials.filter((trial) => ids.has(trial.case));
}
