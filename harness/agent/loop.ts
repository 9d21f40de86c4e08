import { Toolset } from '../model/toolset.ts';
import type { Session } from './session.ts';

/** Plain function calling: ask, run the calls, send back their results, until the model answers. */
export async function callingLoop(session: Session): Promise<void> {
  const { messages, parts } = session;
  for (;;) {
    const { turn, tools } = session;
    const mayCall = turn.calls.length < parts.agent.maxCalls;
    const settledOn =
      turn.routing?.settled && turn.calls.length === 0 ? tools.definitions[0]?.name : undefined;
    const params = settledOn
      ? { tool_choice: { type: 'function', function: { name: settledOn } } }
      : undefined;

    const reply = await session.ask({ messages, tools: mayCall ? tools : Toolset.empty, params });
    messages.push({ role: 'assistant', reply });
    if (reply.defect || reply.calls.length === 0) return session.endWith(reply);

    const calls = reply.calls.map((call) => session.admit(call));
    if (!mayCall) return session.end('call-limit');
    if (parts.isSettled()) return session.end('early');
    const texts = await session.perform(calls);
    if (!texts) return;
    for (const [index, { id }] of reply.calls.entries())
      messages.push({ role: 'tool', callId: id, text: texts[index] ?? '' });
  }
}
