import { countScripts, deriveScript } from '../agent/derive-script.ts';
import { createExecutor } from '../agent/executor.ts';
import { converse } from '../agent/loop.ts';
import type { Trace } from '../agent/trace.ts';
import { checkTrace } from '../check/check-trace.ts';
import { FINDING_KINDS, type Finding } from '../check/finding.ts';
import type { Field } from '../config/field.ts';
import { scriptedModel } from '../model/scripted.ts';
import { formatProblems } from '../schema/problem.ts';
import type { Case } from '../suite/case.ts';
import { notOffered } from '../suite/read-case.ts';
import { mapPooled } from './pool.ts';
import type { Trial } from './record.ts';
import {
  errorResult,
  missingSkills,
  placeOf,
  type StageContext,
  type TrialResult,
  turnRecords,
} from './trial.ts';

const CONCURRENCY = 4;

/** Plays every case through the real loop with no model, to prove that suite and library agree. */
export function runScriptedStage(cases: Case[], context: StageContext): Promise<Trial[]> {
  return mapPooled(cases, CONCURRENCY, async (testCase) => {
    const result = await playCase(testCase, context).catch(errorResult);
    const place =
      result.status === 'pass' ? undefined : (result.place ?? placeOf(testCase.field, context.config));
    return { case: testCase.id, stage: 'scripted', ...result, place };
  });
}

async function playCase(testCase: Case, context: StageContext): Promise<TrialResult> {
  const missing = missingSkills(testCase);
  if (missing[0]) {
    const findings = missing.map(({ skill }): Finding => {
      return { kind: 'missing-skill', message: notOffered(skill, testCase.skills).join('. '), skill };
    });
    return { status: 'fail', findings, place: placeOf(missing[0].field, context.config) };
  }
  let notes: string[] | undefined;
  for (let variant = 0, count = countScripts(testCase); variant < count; variant++) {
    const result = await playScript(testCase, variant, context);
    if (result.status !== 'pass') return result;
    notes ??= result.notes;
  }
  return { status: 'pass', findings: [], notes };
}

async function playScript(
  testCase: Case,
  variant: number,
  { config, code }: StageContext,
): Promise<TrialResult> {
  const trace: Trace = [];
  const { script, conflicts, guessedTurns } = deriveScript(testCase, variant, trace);
  const [model, execute] = [scriptedModel(script), createExecutor(testCase, code)];
  await converse({ testCase, agent: config.agent, model, sample: 0, execute, trace, isSettled: () => false });

  const [conflicting] = conflicts.keys();
  if (conflicting) {
    const findings = [...conflicts].map(([{ skill }, problems]): Finding => {
      const message = `the expected arguments do not fit ${skill}: ${formatProblems(problems)}`;
      return { kind: 'invalid-arguments', message, skill };
    });
    return { status: 'fail', findings, place: placeOf(conflicting.field, config) };
  }

  const check = checkTrace(testCase, trace);
  const isOurGuess = ({ kind, turn = 1 }: Finding): boolean =>
    guessedTurns.size > 0 && !testCase.turns[turn - 1]?.script && /-(arguments|answer)$/.test(kind);
  const proven = check.findings.filter((finding) => !isOurGuess(finding));
  const findings = testCase.caught ? uncaught(testCase.caught, proven) : proven;
  if (findings.length > 0) return { status: 'fail', findings, turns: turnRecords(trace, check) };

  const doubt = check.findings.find(isOurGuess);
  const notes = doubt && [
    `Not proved: no fitting value could be derived (${doubt.message}). Add a "script".`,
  ];
  return { status: 'pass', findings, notes };
}

/** A misbehaving script passes when it brings about exactly the findings that the case lists. */
function uncaught(caught: Field[], findings: Finding[]): Finding[] {
  const kinds = caught.map((field) => field.choice(FINDING_KINDS));
  return [
    ...findings.filter(({ kind }) => !kinds.includes(kind)),
    ...kinds
      .filter((kind) => !findings.some((finding) => finding.kind === kind))
      .map((kind): Finding => ({ kind: 'not-caught', message: `the script did not bring about ${kind}` })),
  ];
}
