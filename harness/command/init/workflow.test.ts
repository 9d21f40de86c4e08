import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { commitAll, editedProject, git } from '../../../mocks/library.ts';
import { SKILLS, TestProject } from '../../../mocks/project.ts';

const WORKFLOW = '.github/workflows/skillgauge.yml';
const keyed = (apiKeyEnv) => ({ name: 'm', baseUrl: 'http://127.0.0.1:9/v1', apiKeyEnv });
const KEYED = { model: keyed('MY_KEY'), judge: keyed('JUDGE_KEY'), recordings: "it's", reports: 'out' };
const actionlint = (...args) => spawnSync('actionlint', args, { encoding: 'utf8' });

/** Every skill has a case, so no model is asked for drafts. */
async function initialised(config) {
  const project = new TestProject({
    'agent/skillgauge.yaml': config,
    'agent/skills/skill.yaml': SKILLS,
    'agent/suites/suite.yaml': [{ user: 'u', expect: { calls: SKILLS.map(({ name }) => name) } }],
  });
  git(project, 'init');
  await project.command(['init'], { cwd: join(project.folder, 'agent') });
  return project;
}

test('it keeps recordings and reports whatever the verdict, and gives keys to one step of our own code', async () => {
  const { on, permissions, jobs } = parse((await initialised(KEYED)).read(WORKFLOW));
  const { steps } = jobs.skills;
  const using = (action) => steps.find(({ uses }) => uses?.startsWith(`actions/${action}@`));
  expect([Object.keys(on), permissions]).toEqual([['pull_request', 'push'], { contents: 'read' }]);
  expect(using('cache/restore').with['restore-keys']).toContain("hashFiles('agent/it''s/**')");
  expect(using('cache/save')).toMatchObject({
    if: expect.stringMatching(/^always/),
    with: { path: "agent/it's" },
  });
  expect(using('upload-artifact')).toMatchObject({ if: 'always()', with: { path: 'agent/out' } });

  const guarded = expect.stringContaining('head.repo.full_name == github.repository) && secrets.');
  expect(steps.filter((step) => JSON.stringify(step).includes('secrets'))).toEqual([
    { run: 'npx --no skillgauge compare HEAD^', env: { MY_KEY: guarded, JUDGE_KEY: guarded } },
  ]);
});

test.skipIf(actionlint('-version').error).each([{}, KEYED])(
  'actionlint accepts the workflow for %j',
  async (config) => {
    const project = await initialised(config);
    const path = join(project.folder, WORKFLOW);
    expect(actionlint(path)).toMatchObject({ status: 0, stdout: '' });
    project.write({ [WORKFLOW]: project.read(WORKFLOW).replace('restore-keys', 'restore-key') });
    expect(actionlint(path).status).toBe(1);
  },
);

test("the GitLab recipe's command leaves what the recipe keeps", async () => {
  const [, recipe] = /```yaml\n(# \.gitlab-ci.*?)```/s.exec(readFileSync('docs/ci.md', 'utf8'));
  const { script, cache, artifacts } = parse(recipe).skillgauge;
  const { project } = await editedProject();
  commitAll(project);
  const base = git(project, 'rev-parse', 'HEAD').trim();
  const words = script.at(-1).replace('"$CI_MERGE_REQUEST_DIFF_BASE_SHA"', base).split(' ').slice(3);
  expect((await project.command(words)).code).toBe(0);
  expect(
    [...cache.paths, ...artifacts.paths, artifacts.reports.junit].filter((path) => !project.has(path)),
  ).toEqual([]);
});
