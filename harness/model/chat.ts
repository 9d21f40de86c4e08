import { type JsonObject, own, parseJson } from '../config/json.ts';
import type { ModelConfig } from '../config/model-config.ts';
import { readChatReply } from './chat-reply.ts';
import { toWire, wireTools } from './chat-wire.ts';
import type { Endpoint } from './endpoint.ts';
import type { ModelRequest, Reply } from './model.ts';
import { createClient, failureFromSdk } from './openai-client.ts';
import type { Attempt } from './retry.ts';
import type { Toolset } from './toolset.ts';
import { leanFetch } from './transport.ts';

/** Chat Completions, for OpenAI and any compatible server. */
export function chatAttempt({ name, params }: ModelConfig, endpoint: Endpoint): Attempt {
  const client = createClient(endpoint, leanFetch);
  const toolLists = new WeakMap<Toolset, Buffer>();

  // The tool list is most of each request, so it is serialised once.
  function bodyOf({ tools, messages }: ModelRequest, settings: JsonObject): Buffer {
    const toolList =
      toolLists.get(tools) ??
      Buffer.from(tools.skills.length > 0 ? `"tools":${JSON.stringify(wireTools(tools))},` : '');
    toolLists.set(tools, toolList);
    // OpenAI refuses these two in a request without tools.
    const { tool_choice, parallel_tool_calls, ...withoutTools } = settings;
    const rest = {
      model: name,
      ...(toolList.length > 0 ? settings : withoutTools),
      messages: messages.map(toWire),
    };
    return Buffer.concat([Buffer.from('{'), toolList, Buffer.from(JSON.stringify(rest).slice(1))]);
  }

  return async (request: ModelRequest, signal: AbortSignal): Promise<Reply> => {
    const settings = { ...params, ...request.params };
    const options = {
      body: bodyOf(request, settings),
      headers: { 'content-type': 'application/json' },
      signal,
    };
    let body: unknown;
    try {
      body = await client.post('/chat/completions', options);
    } catch (error) {
      // Groq reports the model's own bad call as a 400. Leaving those out would inflate the score.
      const detail = own(error, 'error');
      if (own(detail, 'code') !== 'tool_use_failed') throw failureFromSdk(error, endpoint.baseUrl);
      return { text: String(own(detail, 'failed_generation') ?? ''), calls: [], defect: 'malformed' };
    }
    const cap = settings.max_completion_tokens ?? settings.max_tokens;
    return readChatReply(typeof body === 'string' ? (parseJson(body) ?? body) : body, request, cap);
  };
}
