import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { completion } from '../mocks/model-server.ts';
import { withCliProject } from '../scripts/cli-project.ts';
import { makeTools, sentences } from './workload.ts';

const CONCURRENCY = 16;

/** Whole-process times of one-call cases with 20 tools, against a loopback model that answers at once. */
export async function benchModelStage(): Promise<object[]> {
  const reply = JSON.stringify(completion([['tool_0', { query: 'x' }]]));
  const server = createServer((request, response) => {
    request.resume().on('end', () => response.setHeader('content-type', 'application/json').end(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const tools = makeTools(20).map((tool) => ({ type: 'function', function: tool }));

  const rows: object[] = [];
  for (const size of [1, 1000, 10_000]) {
    const sentence = sentences(size);
    const users = Array.from({ length: size }, (_item, index) => `${index} ${sentence(12)}`);
    const floor = await timeFloor({
      url: `${baseUrl}/chat/completions`,
      tools,
      users,
      concurrency: CONCURRENCY,
    });
    const files = {
      'skillgauge.yaml': { model: { name: 'bench', baseUrl, concurrency: CONCURRENCY } },
      'skills/tools.json': tools,
      'suites/cases.json': users.map((user) => ({ user, expect: { calls: [{ tool_0: { query: 'x' } }] } })),
    };
    await withCliProject(files, async (run) => {
      const ratio = async (stage: string): Promise<string> =>
        `${((await run(['run', '--only', stage])).seconds / floor).toFixed(1)}x`;
      rows.push({
        cases: size,
        'floor (s)': Number(floor.toFixed(2)),
        live: await ratio('model'),
        replay: await ratio('model'),
        scripted: await ratio('scripted'),
      });
    });
  }
  server.close();
  return rows;
}

async function timeFloor(job: object): Promise<number> {
  const started = performance.now();
  const child = spawn(process.execPath, ['bench/floor.mjs'], { stdio: ['pipe', 'inherit', 'inherit'] });
  child.stdin.end(JSON.stringify(job));
  await once(child, 'exit');
  return (performance.now() - started) / 1000;
}
