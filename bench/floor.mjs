import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';

// The least that any harness must do: send the same requests over bare node:http, and parse the replies.
// It is plain JavaScript so that its time holds no compiler.

const { url, tools, users, concurrency } = JSON.parse(readFileSync(0, 'utf8'));
const agent = new Agent({ keepAlive: true });
const opening = `{"model":"bench","tools":${JSON.stringify(tools)},"messages":`;

async function lane() {
  for (let content = users.pop(); content !== undefined; content = users.pop()) {
    const body = `${opening}${JSON.stringify([{ role: 'user', content }])}}`;
    await json(await new Promise((resolve) => request(url, { method: 'POST', agent }, resolve).end(body)));
  }
}
await Promise.all(Array.from({ length: concurrency }, lane));
