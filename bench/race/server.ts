import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export const MODEL = 'gpt-4o-mini';
export const CALL = { name: 'tool_0', arguments: { query: 'x' } };

export interface Server {
  baseUrl: string;
  /** The size of each request so far. */
  bytes: number[];
  close(): void;
}

/** Answers every request with `CALL`. It parses nothing, because it shares the cores with what is timed. */
export async function startServer(latency: number): Promise<Server> {
  const bytes: number[] = [];
  const server = createServer((request, response) => {
    let size = 0;
    request.on('data', (chunk: Buffer) => (size += chunk.length));
    request.on('end', () => {
      const body = JSON.stringify(reply(bytes.push(size), size));
      const send = (): unknown => response.setHeader('content-type', 'application/json').end(body);
      if (latency > 0) setTimeout(send, latency);
      else send();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    bytes,
    close: () => server.close().closeAllConnections(),
  };
}

function reply(count: number, bytes: number): object {
  const serial = count.toString(36).padStart(24, '0');
  const made = { name: CALL.name, arguments: JSON.stringify(CALL.arguments) };
  const calls = [{ id: `call_${serial}`, type: 'function', function: made }];
  const message = { role: 'assistant', content: null, tool_calls: calls };
  const [input, output] = [Math.round(bytes / 4), 14 + (count % 7)];
  return {
    id: `chatcmpl-${serial}`,
    object: 'chat.completion',
    created: Math.floor(Date.now() / 1000),
    model: MODEL,
    choices: [{ index: 0, message, finish_reason: 'tool_calls' }],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  };
}
