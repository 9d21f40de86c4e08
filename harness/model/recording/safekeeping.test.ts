import { describe, expect, onTestFinished, test } from 'vitest';
import { completion, startModelServer } from '../../../mocks/model-server.ts';
import { LAST_WORDS, liveProject, numberedCases, SKILLS, toolTexts } from '../../../mocks/project.ts';

const FILE = 'fixtures/recordings/scripted.jsonl';
const REPLAY = ['--mode', 'replay'];
const LIVE = ['--mode', 'live'];
const right = ({ step }) => (step ? 'Done.' : ['a']);
const lineCount = (project) => project.read(FILE).trim().split('\n').length - 1;
const configFor = (baseUrl, more = {}) => ({
  lint: false,
  fuzz: false,
  faults: false,
  model: { name: 'scripted', baseUrl },
  ...more,
});

describe('another address', () => {
  async function recorded() {
    const { project, server } = await liveProject({ cases: numberedCases(2), replies: right });
    const wrong = await startModelServer(() => ['b']);
    onTestFinished(() => wrong.close());
    await project.run();
    const runAt = (baseUrl, args) => {
      project.write({ 'skillgauge.yaml': configFor(baseUrl) });
      return project.run(args);
    };
    return { project, server, wrong, runAt };
  }

  test('is asked in auto, and the replies of both are kept', async () => {
    const { server, wrong, runAt } = await recorded();
    expect((await runAt(wrong.baseUrl, REPLAY)).code).toBe(0);
    expect((await runAt(wrong.baseUrl)).code).toBe(1);
    for (const args of [[], REPLAY]) {
      expect((await runAt(server.baseUrl, args)).code).toBe(0);
      expect((await runAt(wrong.baseUrl, args)).code).toBe(1);
    }
    expect([server.seen.length, wrong.seen.length]).toEqual([2, 2]);
  });

  test('is not another spelling, nor another key in the address', async () => {
    const { project, server, runAt } = await recorded();
    const { record } = await runAt(`${server.baseUrl.replace('127.0.0.1', 'localhost')}/?api_key=hunter2`);
    expect(record.usage).toMatchObject({ requests: 0, replayed: 2 });
    expect(project.read(FILE)).not.toMatch(/hunter2|127\.0|localhost/);
  });

  test('replays recordings that name none, until they are recorded afresh', async () => {
    const { project, server, wrong, runAt } = await recorded();
    project.write({ [FILE]: project.read(FILE).replace(/,"source":"\w+"/g, '') });
    expect([(await runAt(wrong.baseUrl)).code, wrong.seen.length]).toEqual([0, 0]);
    await runAt(server.baseUrl, LIVE);
    expect([lineCount(project), (await runAt(wrong.baseUrl)).code]).toEqual([2, 1]);
  });

  test('that cannot be asked is told how to replay', async () => {
    const { project, wrong } = await recorded();
    project.write({
      'skillgauge.yaml': { model: { name: 'scripted', baseUrl: wrong.baseUrl, apiKeyEnv: 'K' } },
    });
    expect((await project.run()).trial('c0').error.nextStep).toContain('another address');
  });

  test('is pruned once nothing uses it', async () => {
    const { server, wrong, runAt } = await recorded();
    await runAt(wrong.baseUrl);
    expect((await runAt(server.baseUrl, ['--prune'])).record.pruned).toEqual({ removed: 2 });
    expect((await runAt(wrong.baseUrl, REPLAY)).code).toBe(0);
  });
});

describe('--mode live keeps good recordings', () => {
  const cut = { body: { ...completion('What?'), usage: { prompt_tokens: 2051, completion_tokens: 5 } } };
  const long = { body: { ...completion(['a']), usage: { prompt_tokens: 4000, completion_tokens: 5 } } };
  test.each([
    ['ignores tools', () => 'Hi.'],
    ['cuts the prompt', ({ step }) => (step ? cut : long)],
    ['fails in the middle of a trial', ({ step }) => (step ? { status: 400, body: {} } : ['a'])],
  ])('when the server %s', async (_name, unfit) => {
    let replies = right;
    const { project } = await liveProject({
      cases: numberedCases(6),
      replies: (seen) => replies(seen),
      config: { agent: { finish: true } },
    });
    await project.run();
    replies = unfit;
    expect((await project.run(LIVE)).code).toBe(3);
    expect((await project.run(REPLAY)).code).toBe(0);
    expect((await project.run()).record.usage.requests).toBe(0);
  });
});

describe('--prune beside a second config', () => {
  test.each(['skillgauge.strict.yaml', 'strict.json', 'evals/strict.yml'])(
    'keeps what %s needs',
    async (name) => {
      const { project, server } = await liveProject({ cases: numberedCases(2), replies: right });
      const up = name.includes('/') ? '../' : '';
      const paths = up && { skills: '../skills', suites: '../suites', recordings: '../fixtures/recordings' };
      project.write({ [name]: configFor(server.baseUrl, { agent: { system: 'Strict.' }, ...paths }) });
      await project.run();
      project.write({ 'skills/main/skill.yaml': SKILLS.with(0, { ...SKILLS[0], description: 'Edited.' }) });
      await project.run(['--config', name, '--repeat', '2']);
      expect((await project.run(['--prune'])).record.pruned).toEqual({ removed: 2 });
      expect((await project.run(['--config', name, '--repeat', '2', ...REPLAY])).code).toBe(0);
    },
  );

  test('removes nothing if that cannot be loaded', async () => {
    const { project, server } = await liveProject({ cases: numberedCases(1), replies: right });
    project.write({ 'other.yaml': configFor(server.baseUrl, { suites: 'gone' }) });
    expect((await project.run(['--prune'])).record.pruned.refused).toContain('other.yaml');
  });
});

describe('a large result', () => {
  const CODE = `import { randomBytes } from 'node:crypto';
export const s = () => ({ rows: Array.from({ length: 2000 }, (_, id) => ({ id, text: randomBytes(48).toString('hex') })) });`;
  const withResult = (skill, expected = {}, calls = [['s']], code = CODE) =>
    liveProject({
      cases: [{ user: 'u', expect: { answer: LAST_WORDS, ...expected } }],
      replies: { u: calls },
      config: { execute: ['s'] },
      files: {
        'skills/real/skill.yaml': { name: 's', description: 'S.', ...skill },
        'skills/real/implementation.mjs': code,
      },
    });

  test('is recorded only as far as the model saw it, and runs again for another cap', async () => {
    const { project, server } = await withResult({ max_result_chars: 500 });
    const first = await project.run(['--only', 'model']);
    expect(project.read(FILE).length).toBeLessThan(5000);
    expect((await project.run(['--only', 'model', ...REPLAY])).record.trials).toEqual(first.record.trials);

    project.write({ 'skills/real/skill.yaml': { name: 's', description: 'S.', max_result_chars: 1500 } });
    await project.run();
    expect(JSON.parse(toolTexts(server)[0])).toMatchObject({ full_size: { rows: 2000 } });
    expect(toolTexts(server)[0].length).toBeGreaterThan(500);
  });

  test('is kept whole when the case refers to it', async () => {
    const calls = ['s', { a: { x: { $from: 's.rows[1999].id' } } }];
    const { project } = await withResult({ max_result_chars: 500 }, { calls }, [['s'], [['a', { x: 1999 }]]]);
    for (const mode of ['auto', 'replay'])
      expect((await project.run(['--only', 'model', '--mode', mode])).code).toBe(0);
  });

  test('without a cap is compressed, and one that was written plainly still replays', async () => {
    const code = `export const s = () => '日本語 '.repeat(300_000) + Math.random();`;
    const { project, server } = await withResult({}, {}, [['s']], code);
    await project.run(['--only', 'model']);
    const stored = project.read(FILE);
    expect(stored.length).toBeLessThan(50_000);
    expect((await project.run(['--only', 'model', ...REPLAY])).code).toBe(0);

    const outcome = JSON.stringify({ result: toolTexts(server)[0], latencyMs: 1, attempts: 1 });
    project.write({ [FILE]: stored.replace(/"packed":"[^"]+"/, `"outcome":${outcome}`) });
    expect((await project.run(['--only', 'model', ...REPLAY])).code).toBe(0);
  });
});
