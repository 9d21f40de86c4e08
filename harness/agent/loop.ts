import type { AgentConfig } from '../config/agent-config.ts';
import type { Message, Model } from '../model/model.ts';
import { Toolset } from '../model/toolset.ts';
import type { Case } from '../suite/case.ts';
import { admit, reject } from './admit.ts';
import type { Execute } from './executor.ts';
import type { Call, Ending, Trace, TurnTrace } from './trace.ts';

export interface Conversation {
  testCase: Case;
  agent: AgentConfig;
  model: Model;
  sample: number;
  execute: Execute;
  /** Filled in as the trial goes, so that a script can read it and an outage leaves it behind. */
  trace: Trace;
  /** Whether the calls so far decide the case, so that no further reply is needed. */
  isSettled(trace: Trace): boolean;
}

/** Plain function calling: ask, run the calls, send back their results, until the model answers. */
export async function converse(conversation: Conversation): Promise<void> {
  const { testCase, agent, trace } = conversation;
  const system = testCase.system ?? agent.system;
  const messages: Message[] = system === undefined ? [] : [{ role: 'system', text: system }];
  for (const { user } of testCase.turns) {
    const turn: TurnTrace = { user, calls: [] };
    trace.push(turn);
    messages.push({ role: 'user', text: user });
    while (!turn.ending) turn.ending = await exchange(conversation, messages, turn);
    if (turn.ending !== 'answered') return;
  }
}

/** One reply and its calls. Returns how the turn ended, if it did. */
async function exchange(
  conversation: Conversation,
  messages: Message[],
  turn: TurnTrace,
): Promise<Ending | undefined> {
  const { testCase, agent, model, sample, execute, trace, isSettled } = conversation;
  const tools = Toolset.of(testCase.skills);
  const callsLeft = agent.maxCalls - turn.calls.length;
  const replyNumber = messages.filter(({ role }) => role === 'assistant').length;

  const reply = await model.reply({ messages, tools: callsLeft > 0 ? tools : Toolset.empty, sample });
  messages.push({ role: 'assistant', reply });
  if (reply.defect || reply.calls.length === 0) {
    turn.answer = reply.text;
    return reply.defect ?? (reply.text.trim() === '' ? 'empty' : 'answered');
  }

  const calls = reply.calls.map((toolCall, index) => {
    const call = admit(toolCall, tools, replyNumber);
    if (index < callsLeft || call.rejected) return call;
    return reject(
      call,
      'call-limit',
      `The limit of ${agent.maxCalls} calls is reached. Answer with what you have.`,
    );
  });
  turn.calls.push(...calls);
  if (callsLeft <= 0) return 'call-limit';
  if (isSettled(trace)) return 'early';

  await Promise.all(
    calls.map(async (call) => {
      const skill = tools.find(call.skill);
      if (skill && !call.rejected && typeof call.arguments === 'object') {
        Object.assign(call, await execute(skill, call.arguments));
      }
    }),
  );
  for (const [index, { id }] of reply.calls.entries()) {
    messages.push({ role: 'tool', callId: id, text: resultText(calls[index] as Call) });
  }
  return undefined;
}

function resultText({ result, error }: Call): string {
  if (error) return JSON.stringify({ status: 'error', error_code: error.code, message: error.message });
  return typeof result === 'string' ? result : JSON.stringify(result);
}
