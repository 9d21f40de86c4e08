import type { Field } from '../base/files/field.ts';
import { excessOf, isObject, parseJson, show, textOf } from '../base/json.ts';
import { readResult } from '../skill/failed-result.ts';
import type { Call, Trace, TurnTrace } from './trace.ts';

export interface Transcript {
  system?: string;
  trace: Trace;
}

const ROLES = ['system', 'developer', 'user', 'assistant', 'tool', 'function'] as const;
const OPENAI_FORMAT = 'Give messages as OpenAI Chat Completions spells them.';
/** How other SDKs name a call: as a key, and as the type of a part. */
const CALL_KEY = /^((invalid_)?tool_?(call|invocation|use|request)|function_?call)s?$/i;
const CALL_TYPE = /^tool[_-]|[_-](tool|tool_use|call)$|^(tool(call|use)?|functioncall)$/i;
const HOLDERS = ['content', 'parts', 'additional_kwargs'];

/** Reads the messages of another agent. */
export function readTranscript(messages: Field): Transcript {
  const systems: string[] = [];
  const trace: Trace = [];
  let waiting: { id: unknown; call: Call }[] = [];
  let reply = 0;

  for (const message of messages.list()) {
    message.object();
    const role = message.at('role').choice(ROLES);
    const text = contentOf(message.at('content'));
    const last = trace.at(-1);
    if (role === 'system' || role === 'developer') systems.push(text);
    else if (role === 'user') {
      // Until the agent has replied, further messages belong to the same turn.
      if (last && last.calls.length === 0 && last.answer === undefined) last.user += `\n${text}`;
      else trace.push({ user: text, calls: [] });
    } else if (role === 'assistant') {
      const requests = callFields(message);
      if (requests.length === 0) refuseUnreadCalls(message);
      // A greeting before the user has spoken answers nothing.
      if (!last && requests.length === 0) continue;
      if (!last) trace.push({ user: '', calls: [] });
      const calls = requests.map((request) => readCall(request, reply));
      if (calls.length > 0)
        waiting = [
          ...waiting.filter(({ id }) => !requests.some((request) => request.at('id').value === id)),
          ...calls.map((call, index) => ({ id: requests[index]?.at('id').value, call })),
        ];
      addReply(trace.at(-1) as TurnTrace, text || (message.at('refusal').given?.text() ?? ''), calls);
    } else {
      const [id, name] = [message.at('tool_call_id').given?.value, message.at('name').given?.value];
      const at = waiting.findIndex((one) =>
        id !== undefined && one.id !== undefined
          ? one.id === id
          : name === undefined || one.call.skill === name,
      );
      const [answered] = at < 0 ? [] : waiting.splice(at, 1);
      if (!answered)
        return message.fail(
          `a tool message answers no call${id === undefined ? '' : `: there is none with the id ${show(id)}`}`,
          'Give it the "tool_call_id" of an earlier call.',
        );
      addResult(answered.call, message, text);
      reply++;
    }
    if (role === 'user') reply++;
  }
  if (trace.length === 0) messages.fail('"messages" holds no conversation', OPENAI_FORMAT);
  for (const turn of trace)
    turn.ending = turn.answer?.trim() ? 'answered' : turn.calls.length > 0 ? 'early' : 'empty';
  return { system: systems.join('\n\n') || undefined, trace };
}

function contentOf(content: Field): string {
  if (!Array.isArray(content.value)) return content.given ? textOf(content.value) : '';
  return content
    .list()
    .map((part) => {
      // Skipped, these would hide calls and their failures.
      if (/^tool[_-](?:use|call|result)$/.test(String(part.at('type').value)))
        part.fail(`"content" holds a ${part.at('type').value} block`, OPENAI_FORMAT);
      return part.has('type')
        ? textOf(part.at('text').value ?? part.at('refusal').value ?? '')
        : textOf(part.value);
    })
    .join('\n');
}

/** Passed over, they would read as a decision to call nothing. */
function refuseUnreadCalls(holder: Field, depth = 0): void {
  if (!isObject(holder.value) || depth > 2) return;
  for (const [key, inner] of holder.entries()) {
    const { value } = inner;
    if (key === 'type' && depth > 0 && CALL_TYPE.test(String(value)))
      holder.fail(`the message holds a ${value} block`, OPENAI_FORMAT);
    if (CALL_KEY.test(key) && typeof value === 'object' && Object.keys(value ?? {}).length > 0)
      inner.fail(`the calls in "${key}" cannot be read`, OPENAI_FORMAT);
    if (HOLDERS.includes(key)) for (const part of inner.oneOrMany()) refuseUnreadCalls(part, depth + 1);
  }
}

function callFields(message: Field): Field[] {
  return [...message.at('tool_calls').oneOrMany(), ...message.at('function_call').oneOrMany()];
}

function readCall(request: Field, reply: number): Call {
  const body = request.at('function').given ?? request;
  const given = body.at('arguments').value ?? body.at('args').value ?? {};
  const parsed = typeof given === 'string' ? parseJson(given.trim() || '{}') : given;
  return {
    skill: body.at('name').text(),
    arguments: isObject(parsed) && !excessOf(parsed) ? parsed : textOf(given),
    reply,
  };
}

/** Text that a call follows was said on the way, and is not the answer. */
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
  const outcome = readResult(text);
  Object.assign(
    call,
    { source: 'transcript' },
    isFlagged && !outcome.error
      ? { error: { code: 'SKILL_ERROR', message: text } }
      : outcome.result !== undefined && excessOf(outcome.result)
        ? { result: text }
        : outcome,
  );
}
