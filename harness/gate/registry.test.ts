import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { liveProject, TestProject } from '../../mocks/project.ts';

const PARAMETERS = { type: 'object', properties: { x: { type: 'string' } } };
const skill = (name: string, more: object = {}) => ({
  name,
  description: `Skill ${name}.`,
  version: '1.0',
  author: 'team',
  risk: 'read',
  timeout: 5,
  trigger_keywords: [name],
  parameters: PARAMETERS,
  returns: 'object',
  ...more,
});
const tool = (name: string) => ({ name, description: `Skill ${name}.`, parameters: PARAMETERS });
const CASES = [
  { user: 'go', expect: { calls: ['a'] } },
  { user: 'chat', expect: { calls: [] } },
];
const projectWith = (files = {}) =>
  new TestProject({
    'skills/a/skill.yaml': skill('a'),
    'skills/b/skill.yaml': skill('b'),
    'suites/suite.yaml': { cases: CASES },
    'skillgauge.yaml': { fuzz: false },
    ...files,
  });
const outcomeOf = async (project: TestProject) => {
  const { code, record } = await project.run();
  return [code, record.gates.find(({ name }) => name === 'registry')?.reason];
};

test.each(['skills/registry.json', 'registry.json'])('a run fails while %s is stale', async (path) => {
  const project = projectWith();
  await project.command(['registry', '--out', path]);
  const edits = {
    'changed: a': () => project.write({ 'skills/a/skill.yaml': skill('a', { risk: 'write' }) }),
    'added: c': () => project.write({ 'skills/c/skill.yaml': skill('c') }),
    'removed: b': () => rmSync(join(project.folder, 'skills/b'), { recursive: true }),
  };
  for (const [change, edit] of Object.entries(edits)) {
    edit();
    expect(await outcomeOf(project)).toEqual([1, expect.stringMatching(`^${path} .*${change}`)]);
    expect((await project.command(['lint'])).code).toBe(0);
    await project.command(['registry']);
    expect(await outcomeOf(project)).toEqual([0, undefined]);
  }
});

test.each([
  ['skills', (name) => ({ ...tool(name), owner: 'ops' })],
  ['OpenAI tools', (name) => ({ type: 'function', function: tool(name) })],
])('a registry of %s that is kept by hand must say what the skills say', async (_name, spell) => {
  const project = projectWith({ 'skills/registry.json': ['a', 'b'].map(spell) });
  expect(await outcomeOf(project)).toEqual([0, undefined]);
  project.write({ 'skills/b/skill.yaml': skill('b', { parameters: { y: { type: 'string' } } }) });
  expect(await outcomeOf(project)).toEqual([1, expect.stringContaining('changed: b')]);
});

test.each([
  ['a tool list of its own', { 'skills/registry.json': [tool('own')] }],
  ["another program's file", { 'registry.json': { name: 'widgets', items: [] } }],
  [
    'the copy of one folder',
    { 'skills/a/registry.json': [tool('a')], 'skills/b/registry.json': [tool('b')] },
  ],
])('a registry.json that is %s is not stale', async (_name, files) => {
  expect(await outcomeOf(projectWith(files))).toEqual([0, undefined]);
});

test('a registry that cannot be read fails the run', async () => {
  const project = projectWith();
  await project.command(['registry', '--out', 'registry.json']);
  project.write({ 'registry.json': `<<<<<<< ours\n${project.read('registry.json')}` });
  expect(await outcomeOf(project)).toEqual([1, expect.stringContaining('cannot be read')]);
});

test.each([
  ['skills', {}],
  ['OpenAI tools', { 'skills/registry.json': [{ type: 'function', function: tool('a') }] }],
])('a registry of admitted %s takes in no untested skill', async (_name, files) => {
  const { project } = await liveProject({
    cases: CASES,
    replies: { go: [['a']] },
    files: { 'skills/main/skill.yaml': skill('a'), ...files },
  });
  await project.run();
  await project.command(['registry', '--admitted']);
  project.write({ 'skills/wipe/skill.yaml': skill('wipe', { risk: 'dangerous' }) });
  expect((await project.command(['registry'])).stdout).toContain('wipe: no case expects it');
  expect(project.read('skills/registry.json')).not.toContain('wipe');
  expect((await project.command(['registry', '--check'])).code).toBe(0);
  expect(await outcomeOf(project)).toEqual([0, undefined]);

  project.write({ 'skills/main/skill.yaml': skill('a', { description: 'New.' }) });
  expect(await outcomeOf(project)).toEqual([1, expect.stringContaining('changed: a')]);
  await project.command(['registry']);
  expect(await outcomeOf(project)).toEqual([0, undefined]);

  for (const args of [['--no-admitted'], []]) {
    await project.command(['registry', ...args]);
    expect(project.read('skills/registry.json')).toContain('wipe');
  }
});

test('a registry that admitted nothing stays so', async () => {
  const project = projectWith({ 'skills/registry.json': { format: 1, skills: [] } });
  const { code, stderr } = await project.command(['registry']);
  expect([code, JSON.parse(project.read('skills/registry.json')).skills]).toEqual([2, []]);
  expect(stderr).toContain('needs a run with a model');
});
