import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { liveProject, numberedCases, offlineProject, SKILLS } from '../../mocks/project.ts';

const RECORDINGS = 'fixtures/recordings';

/** Each shard starts from the project's own recordings, as on a CI matrix. */
async function collect(project, count, args) {
  const at = (...path) => join(project.folder, ...path);
  const results = [];
  const startedWith = project.has(RECORDINGS);
  if (startedWith) cpSync(at(RECORDINGS), at('committed'), { recursive: true });
  for (let index = 1; index <= count; index++) {
    results.push(await project.command([...args, '--shard', `${index}/${count}`, '--json']));
    cpSync(at(RECORDINGS), at('artifacts', `shard-${index}`), { recursive: true });
    rmSync(at(RECORDINGS), { recursive: true });
    if (startedWith) cpSync(at('committed'), at(RECORDINGS), { recursive: true });
  }
  return results.map(({ code, stdout }) => ({ code, ...JSON.parse(stdout) }));
}

test('shards give no verdict; after a merge the run asks nothing, and judges as an unsharded one', async () => {
  const setup = {
    cases: numberedCases(40),
    replies: ({ user, step }) => (step ? 'Sorry, that call failed.' : [user.endsWith('7') ? 'b' : 'a']),
    config: { faults: { trials: 12 } },
  };
  const { project, server } = await liveProject(setup);
  const shards = await collect(project, 3, ['run']);
  expect(shards.map(({ code, verdict, cases }) => [code, verdict, cases.selected])).toEqual([
    [0, undefined, 14],
    [0, undefined, 13],
    [0, undefined, 13],
  ]);
  expect(project.has('reports')).toBe(false);

  project.write({
    'artifacts/shard-1/audit.jsonl': '{"format":1,"skill":"a"}\n',
    'artifacts/x.jsonl': '{}\n',
  });
  expect((await project.command(['merge', 'artifacts'])).stdout).toContain(
    `${server.seen.length} recordings added`,
  );
  const merged = await project.run();
  const whole = await (await liveProject(setup)).project.run();
  expect([merged.code, merged.record.usage.requests]).toEqual([1, 0]);
  expect([merged.record.gates, merged.record.metrics]).toEqual([whole.record.gates, whole.record.metrics]);
  expect(merged.record.trials.filter(({ fault }) => fault)).toHaveLength(12);
});

test('in a comparison, shards sample both sides, and leave only confirmation to the last run', async () => {
  const setup = {
    cases: numberedCases(12),
    replies: ({ user, body }) => [
      JSON.stringify(body.tools).includes('Greedy') && /^c[0-3]$/.test(user) ? 'b' : 'a',
    ],
    files: {
      'old/main/skill.yaml': SKILLS,
      'skills/main/skill.yaml': SKILLS.with(3, { ...SKILLS[3], description: 'Greedy.' }),
    },
  };
  const { project, server } = await liveProject(setup);
  await collect(project, 2, ['compare', 'old']);
  expect(server.seen).toHaveLength(24);
  await project.command(['merge', 'artifacts/shard-1', 'artifacts/shard-2/scripted.jsonl']);
  const { code, record } = await project.command(['compare', 'old']);
  const whole = (await (await liveProject(setup)).project.command(['compare', 'old'])).record;
  expect([code, record.comparison.blamed]).toEqual([1, ['b']]);
  expect([record.gates, record.usage.requests]).toEqual([whole.gates, whole.usage.requests - 24]);
});

test('replies that a live shard took afresh win over the old ones that other shards carry', async () => {
  let skill = 'a';
  const { project } = await liveProject({ cases: numberedCases(4), replies: () => [skill] });
  await project.run();
  skill = 'b';
  await collect(project, 2, ['run', '--mode', 'live']);
  expect((await project.command(['merge', 'artifacts'])).stdout).toContain('0 recordings added, 4 replaced');
  for (const again of ['artifacts', 'artifacts/shard-1', 'committed'])
    await project.command(['merge', again]);
  expect((await project.run(['--mode', 'replay'])).record.metrics.routing.value).toBe(0);
});

test('cases that open alike are paid for once', async () => {
  const cases = ['x', 'y'].map((id) => ({ id, user: 'same', expect: { calls: ['a'] } }));
  const { project, server } = await liveProject({
    cases: [...cases, ...numberedCases(1)],
    replies: () => ['a'],
  });
  await collect(project, 2, ['run']);
  expect(server.seen).toHaveLength(2);
});

test('a shard that lacks a sample exits 3, and leaves no earlier report', async () => {
  const { project } = await liveProject({ cases: numberedCases(2), replies: () => ['a'] });
  await project.run(['--grep', 'c0']);
  const { code, stdout } = await project.run(['--shard', '2/2', '--mode', 'replay']);
  expect([code, project.has('reports/junit.xml')]).toEqual([3, false]);
  expect(stdout).toMatch(/incomplete, no verdict.*there is no recording/s);
});

test.each([
  [['run', '--shard', '0/2'], 'The first shard is 1'],
  [['run', '--shard', '3/2'], 'like 1/4'],
  [['run', '--shard', '1/2', '--prune'], 'cannot be used with'],
  [['run', '--shard', '1/2'], 'Set "model"'],
  [['merge', 'good', 'gone'], 'gone: there is no such file'],
  [['merge', 'suites'], 'no recordings were found'],
  [['merge', 'suites/suite.yaml'], 'holds no recordings'],
  [['merge', 'good', 'newer'], 'Upgrade skillgauge'],
])('%j is refused, and nothing is written', async (args, message) => {
  const entry = { case: 'c0', sample: 0, step: 1, key: 'k', reply: { text: 'Hi.', calls: [] } };
  const project = offlineProject(numberedCases(1), {
    'good/a.jsonl': `{"format":1}\n${JSON.stringify(entry)}\n`,
    'newer/b.jsonl': '{"format":2}\n',
  });
  const { code, stderr } = await project.command(args);
  expect([code, stderr, project.has(RECORDINGS)]).toEqual([2, expect.stringContaining(message), false]);
});
