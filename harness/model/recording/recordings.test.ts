import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { liveProject, numberedCases, SKILLS } from '../../../mocks/project.ts';

const FILE = 'fixtures/recordings/scripted.jsonl';
const edited = (description) => ({ 'skills/main/skill.yaml': SKILLS.with(0, { ...SKILLS[0], description }) });
const entries = (project) =>
  project
    .read(FILE)
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line));
const start = (count, config) =>
  liveProject({ cases: numberedCases(count), replies: ({ step }) => (step ? 'Done.' : ['a']), config });

test('a second run makes no request, changes no byte and gives the same figures', async () => {
  const { project, server } = await start(12, { agent: { finish: true } });
  const first = await project.run();
  const stored = project.read(FILE);
  const second = await project.run();
  expect(server.seen).toHaveLength(24);
  expect(second.record.usage).toEqual({
    ...first.record.usage,
    requests: 0,
    replayed: 24,
    spent: expect.objectContaining({ inputTokens: 0 }),
  });
  expect(second.record.trials).toEqual(first.record.trials);
  expect(project.read(FILE)).toBe(stored);
  expect(stored).not.toMatch(/forecast|127\.0\.0\.1/);
  const order = entries(project).map((entry) => `${entry.case} ${entry.step}`);
  expect(order).toEqual(order.toSorted());
  expect(readdirSync(`${project.folder}/fixtures/recordings`)).toEqual(['scripted.jsonl']);
});

test('whatever the model sees is in the key; its address, key and order of params are not', async () => {
  const { project, server } = await start(1, { model: { params: { temperature: 0, seed: 1 } } });
  await project.run();
  const model = {
    name: 'scripted',
    baseUrl: `${server.baseUrl}/moved`,
    apiKeyEnv: 'K',
    params: { seed: 1, temperature: 0 },
  };
  const replays = async (config, files) => {
    project.write({ 'skillgauge.yaml': { model, faults: false, ...config }, ...files });
    return (await project.run(['--mode', 'replay'])).code === 0;
  };
  expect(await replays({})).toBe(true);
  expect(await replays({ model: { ...model, name: 'Scripted' } })).toBe(false);
  expect(await replays({ model: { ...model, params: { seed: 2, temperature: 0 } } })).toBe(false);
  expect(await replays({ agent: { system: 'New.' } })).toBe(false);
  expect(await replays({}, edited('Another description.'))).toBe(false);
  expect(server.seen).toHaveLength(1);
});

test('more repeats pay only for the new samples, and live pays again', async () => {
  const { project } = await start(2);
  const usage = async (...args) => (await project.run(args)).record.usage;
  await usage();
  expect(await usage('--repeat', '3')).toMatchObject({ requests: 4, replayed: 2 });
  expect(await usage('--mode', 'live')).toMatchObject({ requests: 2, replayed: 0 });
  expect(entries(project)).toHaveLength(6);
});

test('identical requests in one run are paid for once', async () => {
  const cases = ['x', 'y'].map((id) => ({ id, user: 'same', expect: { calls: [] } }));
  const { project, server } = await liveProject({ cases, replies: {} });
  await project.run(['--mode', 'live']);
  expect(server.seen).toHaveLength(1);
});

test('two runs at once lose nothing', async () => {
  const { project } = await start(4);
  await Promise.all(['c0', 'c1', 'c2', 'c3'].map((id) => project.run(['--grep', id])));
  expect(entries(project)).toHaveLength(4);
});

test('a merge conflict, CRLF and a torn last line are read; damage and newer formats are refused', async () => {
  const { project } = await start(2);
  await project.run();
  const [header, one, two] = project.read(FILE).split('\n');
  const replay = (...lines) => {
    project.write({ [FILE]: lines.join('\r\n') });
    return project.run(['--mode', 'replay']);
  };
  expect(
    (await replay(header, '<<<<<<< ours', one, '=======', two, '>>>>>>> theirs', '{"case":"c')).code,
  ).toBe(0);
  expect((await replay(header, '{"case":', one)).stderr).toContain(`${FILE}:2: this recording is damaged`);
  expect((await replay('{"format":2}', one)).stderr).toContain('Upgrade skillgauge');
});

test('what a killed run left is replayed and folded in, even with torn lines', async () => {
  const { project, server } = await start(2);
  await project.run();
  const [header, one, two] = project.read(FILE).split('\n');
  const journal = [header, one.slice(0, 30), one, two.slice(0, 30)].join('\n');
  project.write({
    [FILE]: '',
    [`${FILE}.1-99999999-x.pending`]: journal,
    [`${FILE}.1-99999999-y.skillgauge-draft`]: header,
  });
  expect((await project.run()).record.usage).toMatchObject({ requests: 1, replayed: 1 });
  expect([server.seen.length, entries(project).length]).toEqual([3, 2]);
  expect(readdirSync(`${project.folder}/fixtures/recordings`)).toEqual(['scripted.jsonl']);
});

test('when git keeps both a replaced recording and its replacement, the replacement counts', async () => {
  let skill = 'a';
  const { project } = await liveProject({ cases: numberedCases(1), replies: () => [skill] });
  await project.run();
  const old = project.read(FILE);
  skill = 'b';
  await project.run(['--mode', 'live']);
  const fresh = project.read(FILE);
  for (const merged of [old + fresh, fresh + old]) {
    project.write({ [FILE]: merged });
    expect((await project.run(['--mode', 'replay'])).code).toBe(1);
  }
});

test('--prune drops stale recordings, but keeps further repeats and what a saved run needs', async () => {
  const { project } = await start(2, { agent: { finish: true } });
  await project.run();
  project.write({ 'reports/baseline.json': project.read('reports/run.json'), ...edited('Second.') });
  await project.run();
  project.write(edited('Third.'));
  await project.run(['--repeat', '2']);
  expect(entries(project)).toHaveLength(16);

  expect((await project.run(['--prune'])).record.pruned).toEqual({ removed: 4 });
  expect((await project.run(['--mode', 'replay', '--repeat', '2'])).code).toBe(0);
  project.write(edited(SKILLS[0].description));
  expect((await project.run(['--mode', 'replay'])).code).toBe(0);
});

test('a partial run never prunes', async () => {
  const { project } = await start(2);
  await project.run();
  const stored = project.read(FILE);
  project.write(edited('Second.'));
  expect((await project.run(['--prune', '--grep', 'c0'])).code).toBe(2);
  expect((await project.run(['--prune', '--only', 'scripted'])).code).toBe(2);
  expect((await project.run(['--prune', '--mode', 'replay'])).stdout).toContain('Nothing was pruned');
  expect(project.read(FILE)).toBe(stored);
});
