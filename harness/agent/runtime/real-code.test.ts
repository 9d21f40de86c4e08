import { expect, test } from 'vitest';
import { liveProject } from '../../../mocks/project.ts';

const CASE = { id: 'it', user: 'u', expect: { answer: 'Done.' } };
const toolTexts = (server) =>
  server.seen
    .at(-1)
    .body.messages.filter(({ role }) => role === 'tool')
    .map(({ content }) => content);

function withCode(code, { execute = ['read'], skill = {}, calls = ['s'], testCase = {} } = {}) {
  return liveProject({
    cases: [{ ...CASE, ...testCase }],
    replies: { u: [calls] },
    config: { execute },
    files: {
      'skills/real/skill.yaml': {
        name: 's',
        description: 'S.',
        risk: 'read',
        parameters: { n: { default: 2 } },
        ...skill,
      },
      'skills/real/implementation.ts': code,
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
  const { project, server } = await withCode('export const s = () => ({ env: process.env.DB_PASSWORD });');
  await project.run([], { env: { DB_PASSWORD: 'correct-horse' } });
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
  expect((await project.run()).code).toBe(0);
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
