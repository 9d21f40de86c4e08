import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { numberedCases, offlineProject, type TestProject } from '../../mocks/project.ts';

const LFS_POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${'4d'.repeat(32)}\nsize 12345\n`;
const NAMED = { 'skillgauge.yaml': { skills: 'skills/main/skill.yaml', suites: 'suites/**/*.yaml' } };
const projectWith = (files = {}) => offlineProject(numberedCases(1), files);
const outcomeOf = async (project: TestProject) => {
  const { code, stderr } = await project.run(['--only', 'scripted']);
  return `${code} ${stderr}`;
};
const linkToNothing = (project: TestProject, path: string) => {
  mkdirSync(dirname(join(project.folder, path)), { recursive: true });
  symlinkSync('../gone', join(project.folder, path));
};

test.each([
  ['suites/more.yaml', {}],
  ['suites/team/shared', {}],
  ['suites/more.yaml', NAMED],
  ['skills/weather-1.2', {}],
  ['skills/pdf/SKILL.md', {}],
  ['.claude/skills', {}],
  ['.claude', {}],
  ['skills/main/tests', NAMED],
  ['skills/main/tests/golden.yaml', NAMED],
  ['skills/main/triggers.json', NAMED],
])('a link to nothing at %s is refused (%#)', async (path, files) => {
  const project = projectWith(files);
  linkToNothing(project, path);
  expect(await outcomeOf(project)).toContain(`2 error: ${path}: this link leads to "../gone"`);
});

test.each([
  ['suites/shared', {}],
  ['suites/shared', NAMED],
  ['skills/vendor', {}],
  ['.agents', {}],
  ['skills/main/tests', NAMED],
  ['skills/main/evals/shared', NAMED],
])('an empty submodule at %s is refused (%#)', async (path, files) => {
  const project = projectWith(files);
  mkdirSync(join(project.folder, path), { recursive: true });
  expect(await outcomeOf(project)).toBe('0 ');
  project.write({ '.gitmodules': `[submodule "x"]\r\n\tpath = ${path}\r\n\turl = ../x\r\n` });
  expect(await outcomeOf(project)).toContain(`2 error: ${path}: this submodule is not checked out`);
});

test('so is a repository that was committed inside another, with no .gitmodules', async () => {
  const project = projectWith();
  const git = (...args) => execFileSync('git', args, { cwd: project.folder, stdio: 'pipe' });
  git('init');
  git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},skills/cloned`);
  for (const name of ['a-draft', 'cloned']) mkdirSync(join(project.folder, 'skills', name));
  expect(await outcomeOf(project)).toContain('2 error: skills/cloned: this submodule is not checked out');
});

test.each([
  'skills/main/tests/cases.csv',
  'skills/main/tests/golden.yaml',
  'skills/main/evals/more.jsonl',
  'suites/more.csv',
  'skills/other/api.yaml',
  'skills/pdf/SKILL.md',
])('a Git LFS pointer at %s is refused', async (path) => {
  const outcome = await outcomeOf(projectWith({ [path]: LFS_POINTER }));
  expect(outcome).toContain(`2 error: ${path}: the file is only a Git LFS pointer`);
});

test("a file among a skill's tests that is too large to look into is refused", async () => {
  const path = 'skills/main/tests/cases.csv';
  const project = projectWith({ [path]: 'query,skill\nRain?,weather\n' });
  truncateSync(join(project.folder, path), 2 ** 27 + 1);
  expect(await outcomeOf(project)).toContain(`2 error: ${path}: the file is over 128 MiB`);
});

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

test.each([
  ['GBK', Buffer.concat([Buffer.from('cecacce22cbcbcc4dc', 'hex'), Buffer.from('\nRain?,weather\n')])],
  ['UTF-16', utf16('问题\t技能\r\n下雨吗\tweather\r\n')],
  ['big-endian UTF-16', utf16('问题,技能\n下雨吗,weather\n').swap16()],
  ['UTF-16 with no mark', utf16('query,skill\nRain?,weather\n').subarray(2)],
])("a table in %s among a skill's tests is refused", async (_name, bytes) => {
  const outcome = await outcomeOf(projectWith({ 'skills/main/tests/cases.csv': bytes }));
  expect(outcome).toContain('2 error: skills/main/tests/cases.csv: the file is not UTF-8');
});

test("a skill's test data and an editor's lock are passed over", async () => {
  const project = projectWith({
    'skills/main/tests/orders.csv': utf16('订单,金额\n1,2\n'),
    'skills/main/tests/photo.png': LFS_POINTER,
    'skills/main/tests/fixtures/large.csv': LFS_POINTER,
  });
  for (const path of ['suites/.#suite.yaml', 'skills/main/tests/fixtures/broken', 'skills/node_modules'])
    linkToNothing(project, path);
  expect(await outcomeOf(project)).toBe('0 ');
});
