import { relative } from 'node:path';
import type { RealCode } from '../agent/real-code.ts';
import type { Trace } from '../agent/trace.ts';
import type { TraceCheck } from '../check/check-trace.ts';
import type { Config } from '../config/config.ts';
import type { Field } from '../config/field.ts';
import type { Host } from '../config/host.ts';
import type { Place } from '../config/input-error.ts';
import { TrialError } from '../model/model.ts';
import { Toolset } from '../model/toolset.ts';
import { describeMatcher } from '../schema/matcher.ts';
import { type Case, type ExpectedCall, expectedCalls } from '../suite/case.ts';
import type { Trial, TurnRecord } from './record.ts';

/** What every stage works with. */
export interface StageContext {
  config: Config;
  code: RealCode;
  host: Host;
}

export type TrialResult = Omit<Trial, 'case' | 'stage'>;

/** Relative to the config, so that a saved run reads the same on another machine. */
export function placeOf(field: Field, { folder }: Config): Place {
  const { file, line } = field.place;
  return { file: relative(folder, file).replaceAll('\\', '/'), line };
}

export function missingSkills(testCase: Case): ExpectedCall[] {
  const tools = Toolset.of(testCase.skills);
  return expectedCalls(testCase).filter(({ skill }) => tools.find(skill)?.name !== skill);
}

export function errorResult(error: unknown): TrialResult {
  if (!(error instanceof TrialError)) throw error;
  return { status: 'error', findings: [], error: { message: error.message, nextStep: error.nextStep } };
}

export function turnRecords(trace: Trace, { rows }: TraceCheck): TurnRecord[] {
  return trace.map(({ user, answer, ending }, index) => ({
    user,
    answer,
    ending,
    rows: (rows[index] ?? []).map(({ expected, call, aside, finding }) => ({
      expected: expected && { skill: expected.skill, arguments: describeMatcher(expected.arguments) },
      call,
      aside,
      finding: finding?.kind,
    })),
  }));
}

/** A model that was handed nothing useful may not be the one at fault. */
export function standInNotes(trace: Trace): string[] | undefined {
  const calls = trace.flatMap((turn) => turn.calls).filter((call) => call.source === 'empty stand-in');
  const names = [...new Set(calls.map((call) => call.skill))].join(', ');
  return names ? [`${names} returned an empty stand-in, so a mock may be missing.`] : undefined;
}
