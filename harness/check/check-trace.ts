import { resultsBefore } from '../agent/earlier-results.ts';
import type { Ending, Trace, TurnTrace } from '../agent/trace.ts';
import { mismatches } from '../schema/matcher.ts';
import { formatProblems } from '../schema/problem.ts';
import { type Case, type Expectation, limitsCalls } from '../suite/case.ts';
import { type CallsCheck, checkRoutes, type Row } from './check-calls.ts';
import type { Finding } from './finding.ts';

export interface TraceCheck {
  findings: Finding[];
  /** Undefined when the case says nothing about calls. */
  routed?: boolean;
  /** Undefined unless the case expects a call and was routed right. */
  argumentsRight?: boolean;
  /** For each turn that took place. */
  rows: Row[][];
}

const ENDING_FINDINGS: Partial<Record<Ending, Finding>> = {
  truncated: { kind: 'truncated', message: 'the reply was cut off at the token limit' },
  malformed: { kind: 'malformed-call', message: 'the reply holds a call that the server could not read' },
  filtered: { kind: 'no-answer', message: "the provider's content filter withheld the reply" },
  // Ollama answers like this when it drops a call to a skill that is not offered.
  empty: { kind: 'no-answer', message: 'the reply has neither text nor a call' },
  'call-limit': { kind: 'call-limit', message: 'the model kept calling after agent.maxCalls was reached' },
};

export function checkTrace(testCase: Case, trace: Trace): TraceCheck {
  const turns = trace.map((turn, index) =>
    checkTurn(testCase.turns[index]?.expect as Expectation, turn, trace),
  );
  const findings = turns.flatMap((turn, index) =>
    turn.findings.map((finding) => (testCase.turns.length > 1 ? { ...finding, turn: index + 1 } : finding)),
  );
  const rows = turns.map((turn) => turn.rows);

  // A turn that never took place was not routed right.
  const verdicts = testCase.turns.flatMap(({ expect }, index) =>
    limitsCalls(expect) ? [turns[index]?.routed ?? false] : [],
  );
  const routed = verdicts.length > 0 ? verdicts.every(Boolean) : undefined;
  const judgesArguments = routed && rows.flat().some((row) => row.expected);
  const argumentsRight = judgesArguments
    ? !findings.some(({ kind }) => kind.endsWith('-arguments'))
    : undefined;
  return { findings, routed, argumentsRight, rows };
}

function checkTurn(
  expect: Expectation,
  turn: TurnTrace,
  trace: Trace,
): Pick<CallsCheck, 'findings' | 'rows' | 'routed'> {
  const { rows, findings, routed, alignment } = checkRoutes(expect, turn, trace)[0] as CallsCheck;
  const defect = turn.ending && ENDING_FINDINGS[turn.ending];
  if (defect) {
    // A broken reply is no decision to call nothing, and a garbled call is still a call.
    const hasDecided = alignment.pairs.size > 0 && turn.ending !== 'malformed';
    return { rows, findings: [...findings, defect], routed: routed && hasDecided };
  }
  const earlier = resultsBefore(trace, Number.POSITIVE_INFINITY);
  const problems = expect.answer ? mismatches(expect.answer, turn.answer?.trim() ?? '', earlier) : [];
  if (problems.length > 0)
    findings.push({ kind: 'wrong-answer', message: `the answer ${formatProblems(problems)}` });
  return { rows, findings, routed };
}
