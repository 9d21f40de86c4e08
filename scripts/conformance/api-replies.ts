import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Field } from '../../harness/base/files/field.ts';
import { descend, follow, type JsonObject, own, show } from '../../harness/base/json.ts';
import { readModelConfig } from '../../harness/config/model-config.ts';
import { ApiFailure } from '../../harness/model/api/api-failure.ts';
import { attemptFor } from '../../harness/model/api/attempt.ts';
import type { Message, Reply } from '../../harness/model/model.ts';
import { cutIn } from '../../harness/model/recording/cut-prompt.ts';
import { Toolset } from '../../harness/model/toolset.ts';
import { readSkill } from '../../harness/skill/read-skill.ts';
import { type ModelServer, startModelServer } from '../../mocks/model-server.ts';
import { expectedFailure, expectedGist, type Gist, type Row, reasoningIn } from './api-expectations.ts';
import type { Check } from './check.ts';
import { readLines } from './data.ts';

/** Requests and replies that public projects recorded from real providers, served again on loopback. */
export const apiReplies: Check = {
  name: 'recorded API replies',
  async run(dataFolder) {
    const folder = join(dataFolder, 'api-replies');
    const rows = readdirSync(folder)
      .filter((name) => name.endsWith('.jsonl') && name !== 'streams.jsonl')
      .flatMap((name) => readLines<Row>(join(folder, name)));
    const bySource = new Map(rows.map((row) => [row.source, row]));

    let [served, misread, followedUp] = [rows[0] as Row, 0, 0];
    const server = await startModelServer(() => ({ status: served.status, body: served.response }));
    try {
      for (served of rows) {
        const next = bySource.get(served.source.replace(/\d+$/, (step) => String(Number(step) + 1)));
        const received = reasoningIn(served.response);
        const sentBack = reasoningIn(next?.request).filter((piece) => received.includes(piece));
        if (sentBack.length > 0) followedUp++;
        const problem = await problemWith(served, sentBack, server);
        if (problem) console.error(`${served.source}: ${problem}`);
        if (problem) misread++;
      }
    } finally {
      await server.close();
    }
    const errors = rows.filter(({ status }) => status !== 200).length;
    return {
      figure: `${rows.length - misread} of ${rows.length} are read right, among them ${errors} errors, and ${followedUp} whose reasoning must go back as in the recorded next request`,
      holds: misread === 0 && followedUp > 0,
    };
  },
};

async function problemWith(row: Row, sentBack: string[], server: ModelServer): Promise<string | undefined> {
  const { model, max_tokens, max_completion_tokens, max_output_tokens } = row.request;
  const config = {
    name: model,
    api: row.api === 'messages' ? 'anthropic' : row.api,
    baseUrl: server.baseUrl,
    params: { max_tokens, max_completion_tokens, max_output_tokens },
  };
  const attempt = attemptFor(readModelConfig(Field.of(config, row.source)), {
    env: {},
    interrupt: new AbortController().signal,
  });
  const request = { messages: [promptOf(row)], tools: toolsOf(row), sample: 0 };
  const ask = (...more: Message[]): Promise<Reply> =>
    attempt({ ...request, messages: [...request.messages, ...more] });

  const reply = await ask().catch((error: unknown) => {
    if (error instanceof ApiFailure) return error;
    throw error;
  });
  const failure = expectedFailure(row);
  if (reply instanceof ApiFailure) {
    const said = [...follow(row.response, 'error.message'), row.response.detail, row.response.status].find(
      Boolean,
    );
    return reply.kind === failure && reply.message.includes(String(said))
      ? undefined
      : `${reply.kind}: ${reply.message}`;
  }
  if (failure) return reply.defect === failure ? undefined : `expected ${failure}, not ${show(reply)}`;

  const [actual, expected] = [gistOf(reply), { defect: undefined, ...expectedGist(row) }];
  if (!isDeepStrictEqual(actual, expected))
    return `expected ${show(expected, 900)}, not ${show(actual, 900)}`;
  if (cutIn(request, { key: '', tools: request.tools, characters: 0, reply }))
    return 'taken for a cut prompt';
  if (sentBack.length === 0) return undefined;

  const results = reply.calls.map(({ id }): Message => ({ role: 'tool', callId: id, text: 'Done.' }));
  await ask({ role: 'assistant', reply }, ...results);
  const ours = reasoningIn(server.seen.at(-1)?.native);
  const lost = sentBack.find((piece) => !ours.includes(piece));
  return lost && `did not send back ${show(lost)}`;
}

function gistOf({ text, calls, defect, usage }: Reply): Gist {
  return {
    text,
    calls: calls.map((call) => [call.id, call.name, JSON.parse(call.arguments)]),
    defect,
    tokens: usage && [usage.input, usage.output, usage.cached, usage.cacheWrite, usage.reasoning],
  };
}

/** All the text of the recorded request as one message, so that the check for cut prompts meets its real size. */
function promptOf({ request: { system, instructions, messages, input } }: Row): Message {
  const texts = [...descend({ system, instructions, messages, input })].filter(
    ([path, value]) =>
      typeof value === 'string' &&
      /^(system|instructions|input|content|text|output)$/.test(String(path.at(-1))),
  );
  return { role: 'user', text: texts.map(([, text]) => text).join('\n') };
}

function toolsOf({ request }: Row): Toolset {
  const definitions = follow(request, 'tools.*')
    .map((tool) => (own(tool, 'function') ?? tool) as JsonObject)
    .filter(({ name, defer_loading }) => name && !defer_loading)
    .map(({ name, description, parameters, input_schema }) => ({
      name,
      description,
      input_schema: input_schema ?? parameters ?? {},
    }));
  return Toolset.of(definitions.map((definition) => readSkill(Field.of(definition, 'a recorded tool'))));
}
