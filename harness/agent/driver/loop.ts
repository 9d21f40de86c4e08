import { isShownAsFailure } from '../present.ts';
import type { Session } from '../session.ts';

/** Plain function calling: ask, run the calls, send back their results, until the model answers. */
export async function callingLoop(session: Session): Promise<void> {
  const { messages, parts } = session;
  for (;;) {
    const { tools, mayCall } = session;
    const reply = await session.continueWith(tools);
    if (reply.defect || reply.calls.length === 0) return session.endWith(reply);

    const calls = reply.calls.map((call) => session.admit(call));
    if (calls[0] && reply.text.trim() !== '') calls[0].remark = reply.text;
    if (!mayCall) return session.end('call-limit');
    if (parts.isSettled()) return session.end('early');
    const texts = await session.perform(calls);
    if (!texts) return;
    const failed = calls.map(isShownAsFailure);
    for (const [index, { id }] of reply.calls.entries())
      messages.push({ role: 'tool', callId: id, text: texts[index] ?? '', failed: failed[index] });
  }
}
