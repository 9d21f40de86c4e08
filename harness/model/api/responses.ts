import { isObject, type JsonObject, own, valueAt } from '../../base/json.ts';
import type { Message, Reply, TokenCounts } from '../model.ts';
import type { Adapter } from './adapter.ts';
import { brokenReply, refuseInnerError } from './api-failure.ts';
import { responsesSettings } from './chat-settings.ts';
import { type PartSpelling, partsOf } from './history.ts';
import { contentText, isRefusal, type RawReply } from './raw-reply.ts';
import { countAt, tokenCounts } from './token-counts.ts';

const ITEMS: PartSpelling = {
  callType: 'function_call',
  call: (call) => ({ type: 'function_call', call_id: call.id, name: call.name, arguments: call.arguments }),
  text: (content) => ({ role: 'assistant', content }),
};
const DEFECTS = new Map<unknown, Reply['defect']>([
  ['max_output_tokens', 'truncated'],
  ['content_filter', 'filtered'],
]);
/** These models may refuse to be asked for their reasoning. */
const NO_REASONING = /gpt-[34]|-chat/;

/** OpenAI Responses, without state on the server: a recording must not depend on what is stored there. */
export const RESPONSES: Adapter = {
  // Unless told otherwise, this API makes a tool strict, which would hide the model's mistakes in arguments.
  tool: (definition) => ({ type: 'function', ...definition, strict: definition.strict ?? false }),
  settings: (request, params, modelName) => ({
    store: false,
    include: NO_REASONING.test(modelName) ? undefined : ['reasoning.encrypted_content'],
    ...responsesSettings(params, request.params),
  }),
  conversation: ({ messages }) => ({ input: messages.flatMap(itemsOf) }),
  read,
};

function itemsOf(message: Message): JsonObject[] {
  if (message.role === 'assistant') return partsOf(message.reply, ITEMS);
  return message.role === 'tool'
    ? [{ type: 'function_call_output', call_id: message.callId, output: message.text }]
    : [{ role: message.role, content: message.text }];
}

function read(body: unknown, settings: JsonObject): RawReply {
  refuseInnerError(own(body, 'error'));
  const [output, status] = [own(body, 'output'), own(body, 'status') ?? 'completed'];
  if (!Array.isArray(output) || !output.every(isObject)) throw brokenReply('no output', body);
  const defect = output.some(isRefusal)
    ? 'filtered'
    : DEFECTS.get(valueAt(body, ['incomplete_details', 'reason']));
  if (status !== 'completed' && !defect)
    throw brokenReply('an unfinished response', { status, details: own(body, 'incomplete_details') });

  const ofType = (wanted: string): JsonObject[] => output.filter(({ type }) => type === wanted);
  const [messages, calls] = [ofType('message'), ofType(ITEMS.callType)];
  const isPlain = messages.length + calls.length === output.length && !messages.some(({ phase }) => phase);
  // Commentary only leads up to a call or an answer, so a reply with nothing else counts as empty.
  const isPreamble =
    calls.length === 0 &&
    !defect &&
    messages.every(({ phase, content }) => phase === 'commentary' || !contentText(content));
  return {
    text: isPreamble ? '' : messages.map(({ content }) => contentText(content)).join('\n'),
    calls: calls.map((call) => ({ id: call.call_id, name: call.name, arguments: call.arguments })),
    defect: defect ?? (output.some((item) => item.status === 'incomplete') ? 'truncated' : undefined),
    // Only functions are offered, so a call of another kind is a malformed one.
    announcesCalls: output.some(({ type }) => String(type).endsWith('_call')),
    cap: settings.max_output_tokens,
    parts: isPlain ? undefined : output,
    usage: usageOf(own(body, 'usage')),
  };
}

function usageOf(usage: unknown): TokenCounts | undefined {
  return tokenCounts({
    input: countAt(usage, 'input_tokens'),
    output: countAt(usage, 'output_tokens'),
    cached: countAt(usage, 'input_tokens_details', 'cached_tokens'),
    cacheWrite: countAt(usage, 'input_tokens_details', 'cache_write_tokens'),
    reasoning: countAt(usage, 'output_tokens_details', 'reasoning_tokens'),
  });
}
