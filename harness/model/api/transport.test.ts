import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import Anthropic from '@anthropic-ai/sdk';
import { OpenAI } from 'openai';
import { expect, onTestFinished, test, vi } from 'vitest';
import { completion, startModelServer } from '../../../mocks/model-server.ts';
import { liveProject, numberedCases, offlineProject } from '../../../mocks/project.ts';

function stubEnvironment(env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

async function serve(answer) {
  const server = await startModelServer(answer);
  onTestFinished(() => server.close());
  return server;
}

test.each([
  ['chat', (body) => new OpenAI().chat.completions.create(body)],
  ['responses', (body) => new OpenAI().responses.create(body)],
  ['anthropic', (body) => new Anthropic().messages.create(body)],
])("%s is asked at the path, and with the headers, that its maker's SDK uses", async (api, askWithSdk) => {
  const server = await serve(() => ['a']);
  const env = {
    OPENAI_BASE_URL: `${server.baseUrl}/`,
    OPENAI_API_KEY: 'openai-key',
    OPENAI_ORG_ID: 'org',
    OPENAI_PROJECT_ID: 'project',
    OPENAI_CUSTOM_HEADERS: 'X-One: 1\nX-Two : a:b',
    ANTHROPIC_BASE_URL: new URL(server.baseUrl).origin,
    ANTHROPIC_API_KEY: 'anthropic-key',
    ANTHROPIC_CUSTOM_HEADERS: 'X-Three: 3',
  };
  stubEnvironment(env);
  const project = offlineProject(numberedCases(1), { 'skillgauge.yaml': { model: { name: 'm', api } } });
  await project.run(['--only', 'model'], { env });
  await askWithSdk(server.seen[0].native);
  const [ours, theirs] = server.seen.map(({ path, headers }) => [
    path,
    Object.fromEntries(
      Object.entries(headers).filter(
        ([name]) => !/^(x-stainless|user-agent|accept-|sec-|connection)/.test(name),
      ),
    ),
  ]);
  expect(ours).toEqual(theirs);
});

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
])('a reply in %s is read, and a damaged one is asked for again', async (encoding, compress) => {
  const whole = compress(JSON.stringify(completion(['a'])));
  const bodies = [whole.subarray(0, 20), whole];
  const { project, server } = await liveProject({
    cases: numberedCases(1),
    replies: () => (response) =>
      response.writeHead(200, { 'content-encoding': encoding }).end(bodies.shift()),
  });
  const { code, record } = await project.run();
  expect([code, record.usage.failedRequests]).toEqual([0, 1]);
  expect(server.seen[0].headers['accept-encoding']).toContain(encoding);
});

test('a reply that expands without end is an error', async () => {
  const bomb = gzipSync(Buffer.alloc(65 * 2 ** 20));
  const { project } = await liveProject({
    cases: numberedCases(1),
    replies: () => (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(bomb),
    config: { model: { retries: 0 } },
  });
  expect((await project.run()).trial('c0').error.message).toContain('over 64 MiB');
});
