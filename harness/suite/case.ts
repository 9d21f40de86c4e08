import type { Field } from '../config/field.ts';
import type { Matcher } from '../schema/matcher.ts';
import type { Outcome } from '../skill/outcome.ts';
import type { Skill } from '../skill/skill.ts';

export interface Case {
  id: string;
  tags: string[];
  critical: boolean;
  /** Replaces the agent's system prompt. */
  system?: string;
  turns: Turn[];
  /** The skills on offer: the library, or the case's own `tools`. */
  skills: Skill[];
  /** One outcome for each call to a skill; the last repeats. */
  mocks: Map<string, Outcome[]>;
  /** The kinds of finding that a misbehaving `script` must bring about. */
  caught?: Field[];
  field: Field;
}

export interface Turn {
  user: string;
  expect: Expectation;
  script?: ScriptedReply[];
}

export interface Expectation {
  /** Every acceptable set of calls, with alternatives multiplied out. Undefined leaves calls free. */
  routes?: Route[];
  extra: boolean;
  never: string[];
  /** Neutral skills whose calls are left out of the check. */
  ignore: string[];
  answer?: Matcher;
}

/** Steps happen in order; the calls within one step, in any order. */
export type Route = ExpectedCall[][];

export interface ExpectedCall {
  skill: string;
  arguments: Matcher;
  field: Field;
}

export interface ScriptedReply {
  text: string;
  /** Arguments are the text that a model would send, so they may be broken. */
  calls: { skill: string; arguments: string }[];
}

export function expectedCalls({ turns }: Case): ExpectedCall[] {
  return [...new Set(turns.flatMap(({ expect }) => expect.routes?.flat(2) ?? []))];
}

export function limitsCalls({ routes, never }: Expectation): boolean {
  return routes !== undefined || never.length > 0;
}

/** Whether the case counts towards the routing rate. */
export function judgesRouting({ turns }: Case): boolean {
  return turns.some(({ expect }) => limitsCalls(expect));
}
