import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { completion } from '../../../mocks/model-server.ts';
import { liveProject, numberedCases } from '../../../mocks/project.ts';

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
