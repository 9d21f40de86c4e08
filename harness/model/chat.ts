import { isObject, type JsonObject, own, parseJson } from '../config/json.ts';
import type { ModelConfig } from '../config/model-config.ts';
import { readChatReply } from './chat-reply.ts';
import type { Endpoint } from './endpoint.ts';
import type { Message, ModelRequest, Reply } from './model.ts';
import { createClient, failureFromSdk } from './openai-client.ts';
import type { Attempt } from './retry.ts';
import { legalName, type Toolset } from './toolset.ts';

/** Chat Completions, for OpenAI and any compatible server. */
export function chatAttempt({ name, params }: ModelConfig, endpoint: Endpoint): Attempt {
  const client = createClient(endpoint);
  const openings = new WeakMap<Toolset, Buffer>();

  // The tool list is most of each request, so it is serialised once.
  function bodyOf({ tools, messages }: ModelRequest): Buffer {
    let opening = openings.get(tools);
    if (!opening) {
      opening = Buffer.from(
        `${JSON.stringify({ model: name, ...settingsFor(tools, params) }).slice(0, -1)},"messages":`,
      );
      openings.set(tools, opening);
    }
    return Buffer.concat([opening, Buffer.from(`${JSON.stringify(messages.map(toWire))}}`)]);
  }

  return async (request: ModelRequest, signal: AbortSignal): Promise<Reply> => {
    const options = { body: bodyOf(request), headers: { 'content-type': 'application/json' }, signal };
    let body: unknown;
    try {
      body = await client.post('/chat/completions', options);
    } catch (error) {
      // Groq reports the model's own bad call as a 400. Leaving those out would inflate the score.
      const detail = own(error, 'error');
      if (own(detail, 'code') !== 'tool_use_failed') throw failureFromSdk(error, endpoint.baseUrl);
      return { text: String(own(detail, 'failed_generation') ?? ''), calls: [], defect: 'malformed' };
    }
    const cap = params.max_completion_tokens ?? params.max_tokens;
    return readChatReply(typeof body === 'string' ? (parseJson(body) ?? body) : body, request, cap);
  };
}

function settingsFor({ definitions }: Toolset, params: JsonObject): JsonObject {
  if (definitions.length > 0) {
    return {
      ...params,
      tools: definitions.map((definition) => ({ type: 'function', function: definition })),
    };
  }
  // OpenAI refuses these in a request without tools.
  const { tool_choice, parallel_tool_calls, ...others } = params;
  return others;
}

function toWire(message: Message): JsonObject {
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.role !== 'assistant') return { role: message.role, content: message.text };
  const { text, calls, carry } = message.reply;
  if (calls.length === 0) return { role: 'assistant', content: text, ...carry };
  // Servers refuse a history that holds an illegal name or broken JSON, even the model's own.
  const toolCalls = calls.map((call) => ({
    id: call.id,
    type: 'function',
    function: {
      name: legalName(call.name),
      arguments: isObject(parseJson(call.arguments)) ? call.arguments : '{}',
    },
    ...call.carry,
  }));
  return { role: 'assistant', content: text || null, tool_calls: toolCalls, ...carry };
}
