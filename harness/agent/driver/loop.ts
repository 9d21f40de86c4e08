import { isShownAsFailure } from '../present.ts';
import type { Session } from '../session.ts';

/** Plain function calling: ask, run the calls, send back their results, until the model answers. */
export async function callingLoop(session: Session): Promise<void> {
  const { messages, observer } = session;
  for (;;) {
    const { mayCall } = session;
    const reply = await session.continueWith(observer.tools);
    if (reply.defect || reply.calls.length === 0) return observer.endTurnWith(reply);

    const calls = reply.calls.map((call) => observer.addCall(call));
    if (calls[0] && reply.text.trim() !== '') calls[0].remark = reply.text;
    if (!mayCall) return observer.endTurn('call-limit');
    if (session.mayEnd) return observer.endTurn('early');
    const texts = await session.runCalls(calls);
    if (!texts) return;
    const failed = calls.map(isShownAsFailure);
    for (const [index, { id }] of reply.calls.entries())
      messages.push({ role: 'tool', callId: id, text: texts[index] ?? '', failed: failed[index] });
  }
}
