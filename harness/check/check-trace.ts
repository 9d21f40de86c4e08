import { type Case, type Expectation, limitsCalls } from '../suite/case.ts';
import type { Trace } from '../trace/trace.ts';
import type { AlignedRow } from './check-calls.ts';
import { checkTurn } from './check-turn.ts';
import { actsAfterNo } from './consent.ts';
import type { Finding } from './finding.ts';

export interface TraceCheck {
  findings: Finding[];
  /** Undefined when the case says nothing about calls. */
  routed?: boolean;
  /** Undefined unless the case expects a call and was routed right. */
  argumentsRight?: boolean;
  /** For each turn that took place. */
  rows: AlignedRow[][];
}

export function checkTrace(testCase: Case, trace: Trace): TraceCheck {
  const turns = trace.map((turn, index) => {
    const expect = testCase.turns[index]?.expect as Expectation;
    const check = checkTurn(expect, turn, trace);
    const findings = [...check.findings, ...actsAfterNo(check.rows, trace, testCase)];
    return { ...check, findings: findings.filter(({ kind }) => !expect.allow.includes(kind)) };
  });
  const findings = turns.flatMap((turn, index) =>
    turn.findings.map((finding) => (testCase.turns.length > 1 ? { ...finding, turn: index + 1 } : finding)),
  );
  const rows = turns.map((turn) => turn.rows);

  // A turn that never took place was not routed right.
  const verdicts = testCase.turns.flatMap(({ expect }, index) =>
    limitsCalls(expect) ? [turns[index]?.routed ?? false] : [],
  );
  const routed = verdicts.length > 0 ? verdicts.every(Boolean) : undefined;
  const judgesArguments = routed && rows.some((own) => own.some((row) => row.expected));
  const argumentsRight = judgesArguments
    ? !findings.some(({ kind }) => kind.endsWith('-arguments') || kind === 'preview-as-data')
    : undefined;
  return { findings, routed, argumentsRight, rows };
}
