import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { liveProject, numberedCases, offlineProject } from '../../mocks/project.ts';

const BIN = resolve('dist/skillgauge.js');

function start(folder, ...args) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd: folder });
  const done = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  return { child, done: done.then(([[code], stdout, stderr]) => ({ code, stdout, stderr })) };
}

test('with --json, standard output is the run record and nothing else', async () => {
  const { project } = await liveProject({ cases: numberedCases(2), replies: () => ['b'] });
  const { code, stdout, stderr } = await start(project.folder, 'run', '--json').done;
  expect([code, stderr, stdout]).toEqual([1, '', project.read('reports/run.json')]);
  expect(JSON.parse(stdout)).toMatchObject({ format: 1, verdict: 'fail' });
});

test.each([
  [[]],
  [['rnu']],
  [['run', '--repeat', '0']],
  [['run', '--only', 'modle']],
  [['run', '--mode', 'x']],
  [['run', 'x']],
])('bad usage %j exits 2', async (args) => {
  const { code, stdout, stderr } = await start(offlineProject(numberedCases(1)).folder, ...args).done;
  expect([code, stdout, stderr.length > 0]).toEqual([2, '', true]);
});

test.each([
  ['SIGKILL', null],
  ['SIGINT', 3],
])('after %s, the next run pays only for what was unanswered', async (signal, exitCode) => {
  let running = null;
  const { project } = await liveProject({
    cases: numberedCases(5),
    replies: ({ user }) => (running && user === 'c3' ? () => running.child.kill(signal) : ['a']),
    config: { gates: { pass: { min: 0 } } },
  });
  running = start(project.folder, 'run', '--concurrency', '1');
  expect((await running.done).code).toBe(exitCode);
  running = null;
  expect((await project.run()).record.usage).toMatchObject({ requests: 2, replayed: 3 });
});

test("an agent's prints, timers and exit cannot spoil the record or pass for a verdict", async () => {
  const { project } = await liveProject({
    cases: [{ user: 'u', expect: { calls: [] } }],
    replies: {},
    config: { agent: { module: 'agent.mjs' } },
    files: {
      'agent.mjs': `export default async ({ messages, model }) => {
        console.log('noise');
        setInterval(() => {}, 1000);
        return (await model.client.chat.completions.create({ messages })).choices[0].message.content;
      };`,
    },
  });
  const { code, stdout } = await start(project.folder, 'run', '--json').done;
  expect([code, JSON.parse(stdout).verdict]).toEqual([0, 'pass']);
  const stray = 'Promise.reject(new Error("x")); return new Promise((done) => setTimeout(done, 200, "Hi."));';
  for (const body of ['process.exit(0);', 'return "Hi.";', stray]) {
    project.write({ 'agent.mjs': `export default () => { ${body} };` });
    const broken = await start(project.folder, 'run').done;
    expect([broken.code, broken.stderr.includes('    at ')]).toEqual([3, false]);
  }
});
