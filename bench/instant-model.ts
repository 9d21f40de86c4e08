import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { completion, type ScriptedCall } from '../mocks/model-server.ts';

/** Lends `work` the config of a loopback model. Unlike the tests' server, it neither parses nor keeps its requests. */
export async function withInstantModel<Result>(work: (model: object) => Promise<Result>): Promise<Result> {
  const server = createServer(async (request, response) => {
    const reply = completion(replyTo(await text(request)));
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  try {
    return await work({ name: 'bench', baseUrl, concurrency: 16 });
  } finally {
    server.close();
  }
}

/** Calls the skill that the message opens with, and owns up to a failure. "tricky" misleads it, until a description has the word. */
function replyTo(body: string): string | ScriptedCall[] {
  if (body.includes('"role":"tool"')) return 'Sorry, that failed. Please try again later.';
  const [, name, tricky] = /"content":"(tool_\d+)( tricky)?/.exec(body) ?? [];
  if (!name) return 'What will the weather be tomorrow?\nShall I take an umbrella to work?';
  return [[tricky && !body.includes('about tricky') ? 'tool_1' : name, { query: 'x' }]];
}
