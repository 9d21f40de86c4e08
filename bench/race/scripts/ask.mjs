import OpenAI from 'openai';
import { job } from './job.mjs';

const client = new OpenAI({ baseURL: job.baseUrl, apiKey: 'none' });

/** The agent under test, for the peers that leave the request to their user. */
export async function ask(user) {
  const messages = [{ role: 'user', content: user }];
  const { choices } = await client.chat.completions.create({ model: job.model, tools: job.tools, messages });
  return choices[0].message;
}
