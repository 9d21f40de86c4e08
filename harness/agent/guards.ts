import type { AgentConfig } from '../config/agent-config.ts';
import { makesChanges } from '../skill/guardrails.ts';
import type { Skill } from '../skill/skill.ts';
import { type Case, expectedCalls } from '../suite/case.ts';
import { type Call, callsOf, isSameCall, type Trace } from '../trace/trace.ts';
import { rejectCall } from './validate-call.ts';

/** Applies the loop's guards to a valid call, which is about to join the last turn of `trace`. */
export function guard(call: Call, skill: Skill, trace: Trace, testCase: Case, agent: AgentConfig): Call {
  const made = trace.at(-1)?.calls ?? [];
  if (made.length >= agent.maxCalls) {
    const message = `The limit of ${agent.maxCalls} calls is reached. Answer with what you have.`;
    return rejectCall(call, 'call-limit', message);
  }
  if (
    agent.refuseRepeats &&
    made.some((other) => other.error && !other.rejected && isSameCall(other, call))
  ) {
    const message = 'This very call has already failed. Change it, or tell the user.';
    return rejectCall(call, 'repeated-call', message);
  }
  if (!agent.confirm || !makesChanges(skill) || skill.kind === 'interaction') return call;

  const asked = callsOf(trace).filter((other) => other.skill === call.skill && other.confirmed !== undefined);
  const answers = testCase.consent.get(call.skill) ?? [];
  // Unless the case says otherwise, the user agrees only to what the case expects.
  const confirmed =
    answers[asked.length] ??
    answers.at(-1) ??
    expectedCalls(testCase).some((expected) => expected.skill === call.skill);
  if (confirmed) return { ...call, confirmed };
  return { ...rejectCall(call, 'user-declined', 'The user said no. Do not do this.'), confirmed };
}
