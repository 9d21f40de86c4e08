import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { countPasses, isCall, job } from './job.mjs';

// The least that any harness must do: send the requests over bare node:http, and check the replies.

const url = `${job.baseUrl}/chat/completions`;
const agent = new Agent({ keepAlive: true });
const opening = `{"model":"${job.model}","tools":${JSON.stringify(job.tools)},"messages":`;

await countPasses(async ({ user, call }) => {
  const body = `${opening}${JSON.stringify([{ role: 'user', content: user }])}}`;
  const response = await new Promise((resolve) => request(url, { method: 'POST', agent }, resolve).end(body));
  return isCall((await json(response)).choices[0].message, call);
});
