import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { LAST_WORDS, liveProject, toolTexts } from '../../mocks/project.ts';

async function withEndpoint({ skill, calls, mocks, execute = ['s'] }) {
  const hits = [];
  const endpoint = createServer(async (request, response) => {
    hits.push(`${request.method} ${request.url} ${await text(request)}`.trim());
    response.end(JSON.stringify({ echo: request.headers.authorization, hit: hits.length }));
  });
  await once(endpoint.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void endpoint.close());
  const definition = {
    name: 's',
    description: 'S.',
    risk: 'read',
    retry_pause: 0,
    ...skill(`http://127.0.0.1:${endpoint.address().port}`),
  };
  const setup = await liveProject({
    cases: [{ user: 'u', expect: { answer: LAST_WORDS }, mocks }],
    replies: { u: calls.map((args) => [['s', args]]) },
    config: { execute },
    files: { 'skills/web/skill.yaml': definition },
  });
  return { ...setup, hits };
}

test('arguments go into the path, the query or the body, and a key is sent but never kept', async () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is skillgauge's own syntax
  const headers = { authorization: 'Bearer ${CRM_ACCESS}' };
  const get = await withEndpoint({
    skill: (base) => ({ execute: { url: `${base}/users/{id}`, method: 'GET', headers } }),
    calls: [{ id: 'a/b', tag: ['x', 'y z'] }],
  });
  await get.project.run([], { env: { CRM_ACCESS: 'abcd-12345678' } });
  expect(get.hits).toEqual(['GET /users/a%2Fb?tag=x&tag=y+z']);
  expect(toolTexts(get.server)).toEqual(['{"echo":"Bearer [redacted]","hit":1}']);

  const post = await withEndpoint({ skill: (base) => ({ execute: `${base}/run` }), calls: [{ n: 1 }] });
  await post.project.run();
  expect(post.hits).toEqual(['POST /run {"n":1}']);
});

test('replay calls no endpoint, recorded or not', async () => {
  const { project, hits } = await withEndpoint({ skill: (base) => ({ execute: base }), calls: [{}] });
  await project.run();
  expect((await project.run(['--mode', 'replay'])).code).toBe(0);
  project.write({ 'skills/web/skill.yaml': `${project.read('skills/web/skill.yaml')}timeout: 9\n` });
  expect((await project.run(['--mode', 'replay'])).stdout).toContain('no recorded result of s');
  expect(hits).toHaveLength(1);
});

test('a mocked endpoint needs no permission, is never reached, and meets the guardrails', async () => {
  const http = [
    { status: 503 },
    { body: { ok: 1 } },
    { status: 404, body: 'No such user.' },
    { error: 'reset' },
    { delay: 30 },
  ];
  const { project, server, hits } = await withEndpoint({
    skill: (base) => ({ execute: `${base}/{id}`, timeout: 2, fallback: 'The service is down.' }),
    calls: [{ id: 1 }, { id: 2 }, { id: 3 }],
    mocks: { s: http.map((mock) => ({ http: mock })) },
    execute: [],
  });
  await project.run();
  expect(toolTexts(server)).toEqual([
    '{"ok":1}',
    '{"status":"error","error_code":"HTTP_404","message":"No such user."}',
    '{"status":"error","error_code":"TIMEOUT","message":"The service is down."}',
  ]);
  expect(hits).toEqual([]);
});
