import { parseExactJson } from '../../base/exact-json.ts';
import type { Field } from '../../base/files/field.ts';
import { excessOf, isObject, show, textOf } from '../../base/json.ts';
import { type ChatCall, OPENAI_FORMAT, readChatMessage } from '../../model/api/chat-message.ts';
import { isRefusal } from '../../model/api/raw-reply.ts';
import { readResult } from '../../skill/failed-result.ts';
import type { Call, Trace, Transcript, TranscriptFormat, TurnTrace } from '../trace.ts';

/** `{messages: [...]}`, as OpenAI Chat Completions spells them. */
export const chatFormat: TranscriptFormat = {
  recognises: (document) => document.has('messages'),
  read: (document) => readMessages(document.at('messages')),
};

function readMessages(messages: Field): Transcript {
  const systems: string[] = [];
  const trace: Trace = [];
  let waiting: { id: unknown; call: Call }[] = [];
  let reply = 0;

  for (const message of messages.list()) {
    const { role, texts, calls: requests, callId } = readChatMessage(message);
    const text = texts.join('\n');
    const last = trace.at(-1);
    if (role === 'system') systems.push(text);
    else if (role === 'user') {
      // Until the agent has replied, further messages belong to the same turn.
      if (last && last.calls.length === 0 && last.answer === undefined) last.user += `\n${text}`;
      else trace.push({ user: text, calls: [] });
      reply++;
    } else if (role === 'assistant') {
      // A greeting before the user has spoken answers nothing.
      if (!last && requests.length === 0) continue;
      if (!last) trace.push({ user: '', calls: [] });
      const made = requests.map((request) => ({ id: request.id, call: callOf(request, reply) }));
      if (made.length > 0)
        waiting = [...waiting.filter(({ id }) => !made.some((one) => one.id === id)), ...made];
      const calls = made.map(({ call }) => call);
      const turn = trace.at(-1) as TurnTrace;
      addReply(turn, text || (message.at('refusal').given?.text() ?? ''), calls);
      turn.ending = isRefusal(message.value) ? 'filtered' : undefined;
    } else {
      const name = message.at('name').given?.value;
      const at = waiting.findIndex(({ id, call }) =>
        callId !== undefined && id !== undefined ? id === callId : name === undefined || call.skill === name,
      );
      const [answered] = at < 0 ? [] : waiting.splice(at, 1);
      if (!answered)
        return message.fail(
          `a tool message answers no call${callId === undefined ? '' : `: there is none with the id ${show(callId)}`}`,
          'Give it the "tool_call_id" of an earlier call.',
        );
      addResult(answered.call, message, text);
      reply++;
    }
  }
  if (trace.length === 0) messages.fail('"messages" holds no conversation', OPENAI_FORMAT);
  for (const turn of trace)
    turn.ending ??= turn.answer?.trim() ? 'answered' : turn.calls.length > 0 ? 'early' : 'empty';
  return { system: systems.join('\n\n') || undefined, trace };
}

function callOf({ name, arguments: given }: ChatCall, reply: number): Call {
  const parsed = typeof given === 'string' ? parseExactJson(given.trim() || '{}') : given;
  return {
    skill: name.text(),
    arguments: isObject(parsed) && !excessOf(parsed) ? parsed : textOf(given),
    reply,
  };
}

/** Text that comes before a call is a remark, and not the answer. */
function addReply(turn: TurnTrace, text: string, calls: Call[]): void {
  const said = [turn.answer, text].filter(Boolean).join('\n\n');
  turn.answer = calls.length > 0 ? undefined : said;
  if (calls[0] && said) calls[0].remark = said;
  turn.calls.push(...calls);
}

function addResult(call: Call, message: Field, text: string): void {
  const isFlagged =
    message.at('is_error').value === true ||
    message.at('isError').value === true ||
    message.at('status').value === 'error';
  let outcome = readResult(text);
  if (isFlagged && !outcome.error) outcome = { error: { code: 'SKILL_ERROR', message: text } };
  else if (excessOf(outcome.result)) outcome = { result: text };
  Object.assign(call, { source: 'transcript' }, outcome);
}
