import { cached } from '../../base/cached.ts';
import type { Host } from '../../base/host.ts';
import { type JsonObject, own, parseJson } from '../../base/json.ts';
import type { Api, ModelConfig } from '../../config/model-config.ts';
import type { ModelRequest, Reply } from '../model.ts';
import type { Attempt } from '../retry.ts';
import type { Toolset } from '../toolset.ts';
import type { Adapter } from './adapter.ts';
import { ANTHROPIC } from './anthropic.ts';
import { errorIn, failureOf } from './api-failure.ts';
import { CHAT } from './chat.ts';
import { endpointOf } from './endpoint.ts';
import { replyOf } from './raw-reply.ts';
import { RESPONSES } from './responses.ts';
import { connect } from './transport.ts';

const ADAPTERS: Record<Api, Adapter> = { chat: CHAT, responses: RESPONSES, anthropic: ANTHROPIC };

// Groq, Ollama and llama.cpp, in that order. The history that we send always parses, so the bad call is the new one.
const BAD_CALL = /tool_use_failed|error parsing tool call|failed to parse tool call/i;

/** Reads the key, so it is called only once a request is due. */
export async function attemptFor(
  config: ModelConfig,
  { env, interrupt }: Omit<Host, 'redact'>,
): Promise<Attempt> {
  const endpoint = endpointOf(config, env);
  const adapter = ADAPTERS[config.api];
  const headers = {
    accept: 'application/json',
    'user-agent': 'skillgauge',
    ...adapter.headers,
    ...endpoint.headers,
  };
  const post = await connect(
    { url: new URL(adapter.url(endpoint.baseUrl)), headers },
    config.timeoutSeconds,
    interrupt,
  );
  const openings = new WeakMap<Toolset, Buffer>();

  // The tool list is most of each request, so it is serialised once, and never copied.
  function bodyOf(request: ModelRequest, settings: JsonObject): Buffer[] {
    const { tools } = request;
    const hasTools = tools.definitions.length > 0;
    const opening = cached(openings, tools, () =>
      Buffer.from(hasTools ? `{"tools":${JSON.stringify(tools.definitions.map(adapter.tool))},` : '{'),
    );
    // These two are refused in a request without tools.
    const { tool_choice, parallel_tool_calls, ...withoutTools } = settings;
    const rest = {
      model: config.name,
      ...(hasTools ? settings : withoutTools),
      ...adapter.conversation(request),
    };
    return [opening, Buffer.from(JSON.stringify(rest).slice(1))];
  }

  return async (request: ModelRequest): Promise<Reply> => {
    const settings = adapter.settings(request, config.params, config.name);
    const { status, headers, text } = await post(bodyOf(request, settings));
    const body = parseJson(text) ?? text;
    if (status < 300) return replyOf(adapter.read(body, settings), request, own(body, 'model'));

    const error = errorIn(body) || undefined;
    // Leaving out the model's own bad calls, or retrying them away, would inflate the score.
    if (BAD_CALL.test(`${own(error, 'code')} ${own(error, 'message')}`))
      return { text: String(own(error, 'failed_generation') ?? ''), calls: [], defect: 'malformed' };
    throw failureOf(status, error, text || '(no body)', headers);
  };
}
