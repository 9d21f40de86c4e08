import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface ChatRequest {
  model: string;
  messages: { role: string; content: string | null; tool_calls?: unknown[] }[];
  tools?: { function: { name: string; description?: string; parameters: unknown } }[];
}

export interface Seen {
  body: ChatRequest;
  headers: IncomingHttpHeaders;
  /** The last user message, and how many replies have followed it. */
  user: string;
  step: number;
}

/** A call is its name, or its name with arguments; text arguments are sent as they are. */
export type ScriptedCall = string | [name: string, args: unknown];

/** Text, calls, a whole HTTP response, or a function that writes the response itself. */
export type Answer =
  | string
  | ScriptedCall[]
  | { status?: number; headers?: Record<string, string>; body: unknown }
  | ((response: ServerResponse) => void);

export interface ModelServer {
  baseUrl: string;
  seen: Seen[];
  close(): Promise<void>;
}

/** A Chat Completions server on loopback that gives scripted replies. */
export async function startModelServer(
  answer: (seen: Seen) => Answer | Promise<Answer>,
): Promise<ModelServer> {
  const seen: Seen[] = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await text(request)) as ChatRequest;
    const sinceUser = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'user'));
    const step = sinceUser.filter(({ role }) => role === 'assistant').length;
    const entry = { body, headers: request.headers, user: sinceUser[0]?.content ?? '', step };
    const count = seen.push(entry);
    const given = await answer(entry);
    if (typeof given === 'function') return given(response);
    const reply =
      typeof given === 'string' || Array.isArray(given) ? { body: completion(given, count) } : given;
    response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', ...reply.headers });
    response.end(JSON.stringify(reply.body));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    seen,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

export function completion(given: string | ScriptedCall[], count = 0): object {
  const toolCall = (call: ScriptedCall, index: number): object => {
    const [name, args] = typeof call === 'string' ? [call, {}] : call;
    const text = typeof args === 'string' ? args : JSON.stringify(args);
    return { id: `call_${count}_${index}`, type: 'function', function: { name, arguments: text } };
  };
  const choice =
    typeof given === 'string'
      ? { finish_reason: 'stop', message: { role: 'assistant', content: given } }
      : {
          finish_reason: 'tool_calls',
          message: { role: 'assistant', content: null, tool_calls: given.map(toolCall) },
        };
  return { model: 'scripted', choices: [choice], usage: { prompt_tokens: 100, completion_tokens: 10 } };
}
