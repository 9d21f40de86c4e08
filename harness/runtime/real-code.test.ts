import { expect, test } from 'vitest';
import { completion } from '../../mocks/model-server.ts';
import { LAST_WORDS, liveProject, toolTexts } from '../../mocks/project.ts';

const CASE = { id: 'it', user: 'u', expect: { answer: LAST_WORDS } };

function withCode(
  code,
  { execute = ['read'], skill = {}, calls = ['s'], later = [], testCase = {}, config = {}, files = {} } = {},
) {
  return liveProject({
    cases: [{ ...CASE, ...testCase }],
    replies: { u: [calls, ...later] },
    config: { execute, ...config },
    files: {
      'skills/real/skill.yaml': {
        name: 's',
        description: 'S.',
        risk: 'read',
        parameters: { n: { default: 2 } },
        ...skill,
      },
      'skills/real/implementation.ts': code,
      ...files,
    },
  });
}

test.each([
  [[], '{}'],
  [['write', 'main'], '{}'],
  [['read'], '4'],
  [['real'], '4'],
  [['s'], '4'],
])('with execute %j, the model is told %s', async (execute, told) => {
  const { project, server } = await withCode('export const s = ({ n }: { n: number }) => n * 2;', {
    execute,
  });
  await project.run();
  expect(toolTexts(server)).toEqual([told]);
});

test('a mock comes before real code', async () => {
  const { project, server } = await withCode('throw new Error("loaded")', {
    testCase: { mocks: { s: { result: 1 } } },
  });
  expect([(await project.run()).code, toolTexts(server)]).toEqual([0, ['1']]);
});

test('a real result is recorded, so a timestamp causes no miss, but changed code does', async () => {
  const { project, server } = await withCode('export const s = () => performance.timeOrigin;');
  await project.run();
  expect((await project.run(['--mode', 'replay'])).code).toBe(0);
  project.write({ 'skills/real/implementation.ts': 'export const s = () => "new";' });
  expect((await project.run()).record.usage).toMatchObject({ requests: 1, replayed: 1 });
  expect(toolTexts(server)).toEqual(['new']);
});

test('a secret that a skill returns reaches neither the model nor a file', async () => {
  const { project, server } = await withCode('export const s = () => ({ env: process.env.PGPASSWORD });');
  await project.run([], { env: { PGPASSWORD: 'correct-horse' } });
  expect(toolTexts(server)).toEqual(['{"env":"[redacted]"}']);
  expect(project.read('fixtures/recordings/scripted.jsonl') + project.read('reports/run.json')).not.toContain(
    'horse',
  );
});

test('a throw, exit or busy loop ends that call only', async () => {
  const code = `export function s({ n }) {
    process.stdout.write('stray');
    if (n === 0) throw new Error('Oops.');
    if (n === 1) process.exit(7);
    while (n === 2);
    return 'fine';
  }`;
  const { project, server } = await withCode(code, {
    skill: { timeout: 1 },
    calls: [0, 1, 2, 3].map((n) => ['s', { n }]),
  });
  expect((await project.run()).code).toBe(1);
  expect(toolTexts(server)).toEqual([
    expect.stringContaining('"CRASH","message":"Oops."'),
    expect.stringContaining('exit code 7'),
    expect.stringContaining('"TIMEOUT"'),
    'fine',
  ]);
});

test('code that cannot be loaded is an error of the trial, not a failure shown to the model', async () => {
  const { project, server } = await withCode('export const other = 1;');
  const { code, trial } = await project.run();
  expect([code, server.seen.length, trial('it').error.message]).toEqual([
    3,
    1,
    expect.stringContaining('no function named "s"'),
  ]);
});

const FLAKY = `let tries = 0;
export const s = ({ n }) => { if (n === 0) return { error: 'No.' }; if (tries++ === 0) throw new Error('Once.'); return 'fine'; };`;

test.each([
  [{}, 2],
  [{ retry: 0 }, 1],
  [{ risk: 'write', retry: 3 }, 1],
  [{ kind: 'action' }, 1],
  [{ risk: 'write', idempotent: true }, 2],
  [{ risk: null }, 1],
  [{ risk: null, retry: 1 }, 2],
])('a fault in a skill with %j takes %i attempts', async (skill, attempts) => {
  const { project, server } = await withCode(FLAKY, {
    execute: ['s'],
    skill: { ...skill, fallback: 'Try later.' },
  });
  const { trial } = await project.run();
  expect(trial('it').turns[0].rows[0].call.attempts).toBe(attempts);
  expect(toolTexts(server)).toEqual([
    attempts === 2 ? 'fine' : '{"status":"error","error_code":"CRASH","message":"Try later."}',
  ]);
});

test('a deliberate error is neither retried nor replaced by the fallback', async () => {
  const { project, server } = await withCode(FLAKY, {
    skill: { fallback: 'Try later.' },
    calls: [['s', { n: 0 }]],
  });
  expect((await project.run()).trial('it').turns[0].rows[0].call.attempts).toBe(1);
  expect(toolTexts(server)[0]).toContain('No.');
});

test('a recorded crash is tried again, so it does not outlast its cause', async () => {
  const code =
    'export const s = () => { if (process.env.DOWN) throw new Error(String(Math.random())); return 1; };';
  const { project, server } = await withCode(code, { skill: { retry: 0 } });
  await project.run([], { env: { DOWN: '1' } });
  expect((await project.run([], { env: { DOWN: '1' } })).record.usage.requests).toBe(0);
  await project.run();
  expect(toolTexts(server)).toEqual(['1']);
});

test('a formatter shapes the result, and the cap turns a long one into a marked preview', async () => {
  const code = `export const s = ({ n }) => ({ rows: Array.from({ length: n }, (_, id) => ({ id, junk: 1 })) });
export const brief = ({ rows }) => ({ ids: rows.map(({ id }) => id) });`;
  const skill = { result_formatter: 'brief', max_result_chars: 300 };
  const { project, server } = await withCode(code, { skill, calls: ['s', ['s', { n: 500 }]] });
  await project.run();
  const [short, long] = toolTexts(server);
  expect(short).toBe('{"ids":[0,1]}');
  expect(long.length).toBeLessThanOrEqual(300);
  expect(JSON.parse(long)).toMatchObject({
    preview: true,
    full_size: { ids: 500 },
    sample: { ids: [0, 1, 2, 3, 4] },
  });
});

const APPENDING = `import fs from 'node:fs';
export const s = () => { fs.appendFileSync('notes.txt', '+'); return [fs.readFileSync('notes.txt', 'utf8'), process.cwd() + '/notes.txt']; };`;

test('each trial writes to its own copy of the fixtures, under a path that never changes', async () => {
  const setup = { execute: ['s'], skill: { risk: 'write' }, later: [['s']] };
  const { project, server } = await withCode(APPENDING, {
    ...setup,
    config: { fixtures: 'data' },
    files: { 'data/notes.txt': 'x' },
  });
  await project.run(['--repeat', '2']);
  expect(toolTexts(server)).toEqual(['["x+","./notes.txt"]', '["x++","./notes.txt"]']);
  expect(project.read('data/notes.txt')).toBe('x');

  project.write({ 'data/notes.txt': 'y' });
  await project.run();
  expect(toolTexts(server)[0]).toContain('y+');

  const bare = await withCode(APPENDING, setup);
  await bare.project.run();
  expect([toolTexts(bare.server)[1], bare.project.has('notes.txt')]).toEqual(['["++","./notes.txt"]', false]);
});

test('a trial that resumes from recordings still has the files of its earlier calls', async () => {
  const later = [{ status: 400, body: {} }];
  const { project, server } = await withCode(APPENDING, {
    execute: ['s'],
    skill: { risk: 'write' },
    later: [
      (response) => {
        const { status = 200, body } = later.shift() ?? { body: completion(['s']) };
        response.writeHead(status).end(JSON.stringify(body));
      },
    ],
  });
  expect((await project.run()).code).toBe(3);
  await project.run();
  expect(toolTexts(server)[1]).toContain('++');
});

test('a skill named like a risk level is not switched on by that level', async () => {
  const { project, server } = await withCode('export const write = () => 1;', {
    execute: ['write'],
    skill: { name: 'write', risk: 'dangerous' },
    calls: ['write'],
  });
  await project.run();
  expect(toolTexts(server)).toEqual(['{}']);
});

test('the audit log has a line for each call, and the record their success and latency', async () => {
  const code = `export const s = ({ n }) => new Promise((done) => setTimeout(done, n, n ? 'ok' : { error: 'No.' }));`;
  const { project } = await withCode(code, {
    skill: { version: '1.2.0' },
    calls: [0, 1, 2, 300].map((n) => ['s', { n }]),
    later: [['z']],
  });
  const { record } = await project.run();
  const lines = project
    .read('reports/audit.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.map(({ status }) => status)).toEqual(['error', 'ok', 'ok', 'ok', 'rejected']);
  expect(lines[3]).toEqual({
    format: 1,
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    conversation: 'model/it/0',
    user: 'u',
    offered: expect.arrayContaining(['s', 'weather']),
    skill: 's',
    version: '1.2.0',
    arguments: { n: 300 },
    status: 'ok',
    source: 'real',
    result: 'ok',
    latencyMs: expect.any(Number),
    tokens: { input: 100, output: 10 },
    model: 'scripted',
  });
  const latencies = lines
    .slice(0, 4)
    .map(({ latencyMs }) => latencyMs)
    .sort((a, b) => a - b);
  expect(record.skills.at(-1)).toMatchObject({
    realCalls: 4,
    successRate: 0.75,
    p50Ms: latencies[1],
    p99Ms: latencies[3],
  });
  expect(lines[3].latencyMs).toBeGreaterThan(290);
});

test('a replayed write is not repeated when a later call has to run again', async () => {
  const code = `import fs from 'node:fs';
export const s = () => fs.appendFileSync(process.env.SENT, '+');
export const look = () => { throw new Error('Down.'); };`;
  const skills = [
    { name: 's', description: 'S.', risk: 'write' },
    { name: 'look', description: 'L.', risk: 'read', retry: 0 },
  ];
  const { project } = await withCode(code, {
    execute: ['real'],
    later: [['look']],
    files: { 'skills/real/skill.yaml': skills },
  });
  const env = { SENT: `${project.folder}/sent.log` };
  await project.run([], { env });
  await project.run([], { env });
  expect(project.read('sent.log')).toBe('+');
});

test('a change to code that skills share is noticed', async () => {
  const { project, server } = await withCode("export { s } from '../common/util.ts';", {
    files: { 'skills/common/util.ts': 'export const s = () => 1;' },
  });
  await project.run();
  project.write({ 'skills/common/util.ts': 'export const s = () => 2;' });
  await project.run();
  expect(toolTexts(server)).toEqual(['2']);
});

test.each([
  ['implementation.ts', "import { log } from './log.ts'; export const s = log;"],
  [
    'implementation.mjs',
    "import fs from 'node:fs'; const fd = fs.openSync('log', 'a'); export const s = () => { fs.writeSync(fd, '+'); return fs.readFileSync('log', 'utf8'); };",
  ],
])("what %s opens on import lies in each trial's scratch folder", async (name, code) => {
  const log =
    "import fs from 'node:fs'; const fd = fs.openSync('log', 'a'); export const log = () => { fs.writeSync(fd, '+'); return fs.readFileSync('log', 'utf8'); };";
  const files = { [`skills/real/${name}`]: code, 'skills/real/log.ts': log };
  const { project, server } = await withCode('', {
    execute: ['s'],
    skill: { risk: 'write', execute: name },
    files,
  });
  await project.run(['--repeat', '3', '--concurrency', '1']);
  expect([toolTexts(server), project.has('log')]).toEqual([['+'], false]);
});

test('encoded secrets and passwords in addresses are blanked too', async () => {
  const code =
    'export const s = () => [encodeURIComponent(process.env.API_KEY_PROD), process.env.DATABASE_URL];';
  const { project, server } = await withCode(code);
  await project.run([], {
    env: { API_KEY_PROD: 'Ab3/xY9zQw==', DATABASE_URL: 'pg://app:hunter2-long@db/x' },
  });
  expect(toolTexts(server)).toEqual(['["[redacted]","pg://app:[redacted]@db/x"]']);
});

test('a change to a hidden fixture file is noticed', async () => {
  const code = "import fs from 'node:fs'; export const s = () => fs.readFileSync('.settings', 'utf8');";
  const { project, server } = await withCode(code, {
    config: { fixtures: 'data' },
    files: { 'data/.settings': 'old' },
  });
  await project.run();
  project.write({ 'data/.settings': 'new' });
  await project.run();
  expect(toolTexts(server)).toEqual(['new']);
});
