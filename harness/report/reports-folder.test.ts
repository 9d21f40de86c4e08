import { expect, test } from 'vitest';
import { liveProject, numberedCases, offlineProject, type TestProject } from '../../mocks/project.ts';
import { loadRun, run } from '../api/index.ts';

const REPORTS = ['index.html', 'junit.xml', 'summary.md'];
const FILES = [...REPORTS, 'run.json', 'audit.jsonl'];
const textsIn = (project: TestProject, names = FILES) => names.map((name) => project.read(`reports/${name}`));
const reportsIn = (project: TestProject, folder = 'reports') =>
  REPORTS.filter((name) => project.has(`${folder}/${name}`));
const withOneFailure = async () =>
  (await liveProject({ cases: numberedCases(2), replies: { c0: [['a']], c1: [['b']] } })).project;

test.each([
  ['lint', ['lint']],
  ['fuzz', ['fuzz']],
  ['tokens', ['tokens']],
  ['grep', ['run', '--grep', 'c0']],
])("%s writes beside a failed run's reports, and says where", async (folder, command) => {
  const project = await withOneFailure();
  project.write({ 'skillgauge.yaml': project.read('skillgauge.yaml').replace(/(lint|fuzz): false/g, '') });
  await project.run();
  const before = textsIn(project);
  const { code, stdout } = await project.command(command);
  expect([code, textsIn(project), reportsIn(project, `reports/${folder}`)]).toEqual([0, before, REPORTS]);
  expect(stdout).toContain(`Run record: reports/${folder}/run.json\nTo browse: reports/${folder}/index.html`);

  expect((await project.command(['report', `reports/${folder}/run.json`])).code).toBe(0);
  expect(textsIn(project)).toEqual(before);
  expect((await project.command(['report'])).code).toBe(1);
});

test('a --grep rerun has an audit log of its own, and keeps no recording from being pruned', async () => {
  const project = await withOneFailure();
  await project.run(['--grep', 'c1']);
  expect(project.read('reports/grep/audit.jsonl')).toContain('model/c1');
  project.write({ 'suites/suite.yaml': { cases: numberedCases(1) } });
  expect((await project.run(['--prune'])).record.pruned.removed).toBeGreaterThan(0);
});

test.each([[['lint']], [['run']], [['report', 'saved.json']]])(
  "%j leaves the user's own reports alone",
  async (command) => {
    const { record } = await offlineProject(numberedCases(1)).run();
    const own = [
      '<!doctype html><title>Sales</title>',
      '<testsuites name="vitest"/>',
      '## Our skillgauge notes',
    ];
    const project = offlineProject(numberedCases(1), {
      ...Object.fromEntries(REPORTS.map((name, at) => [`reports/${name}`, own[at]])),
      'saved.json': record,
    });
    const { code, stdout, stderr } = await project.command(command);
    expect([code, textsIn(project, REPORTS)]).toEqual([0, own]);
    expect(stdout).not.toContain('reports/index.html');
    expect(stderr.match(/skillgauge did not write/g) ?? []).toHaveLength(command[0] === 'lint' ? 0 : 3);
  },
);

test.each([
  ['run.json', '{"trials": ["phase 1"]}'],
  ['audit.jsonl', '{"skill": "a", "status": "ok"}\n'],
])("the user's own %s stops a run before it asks the model", async (name, text) => {
  const files = { [`reports/${name}`]: text };
  const { project, server } = await liveProject({ cases: numberedCases(1), replies: {}, files });
  const { code, stderr } = await project.run();
  expect(stderr).toContain(`reports/${name}: skillgauge did not write this file`);
  await expect(run({ cwd: project.folder, env: {}, save: true })).rejects.toThrow('did not write');
  expect([code, project.read(`reports/${name}`), server.seen]).toEqual([2, text, []]);
});

test.each([
  ['a bad suite', { 'suites/suite.yaml': 'cases: []' }, []],
  ['an unknown setting', { 'skillgauge.yaml': 'reports: out\ngate: {}' }, []],
  ['a config that is not YAML', { 'skillgauge.yaml': 'gates: {a: [\nreports: out # here\n' }, []],
  ['a config on one line', { 'skillgauge.yaml': '{"gate": 1, "reports": "out"}' }, []],
  ['a bad option', {}, ['--repeat', 'often']],
])('after %s, no earlier pass is left to be reported', async (_name, files, args) => {
  const good = { 'skillgauge.yaml': 'reports: out', 'suites/suite.yaml': { cases: numberedCases(1) } };
  const project = offlineProject([], good);
  await project.run();
  project.write(files);
  expect([(await project.run(args)).code, reportsIn(project, 'out')]).toEqual([2, []]);
  project.write(good);
  for (const command of [['report'], ['report', 'out/run.json']]) {
    const { code, stderr } = await project.command(command);
    expect([code, stderr, reportsIn(project, 'out')]).toEqual([2, expect.stringContaining('no verdict'), []]);
  }
  await project.run();
  expect((await project.command(['report'])).code).toBe(0);
});

test('a rerun or an estimate that ends on bad input leaves the last run as it is', async () => {
  const project = offlineProject(numberedCases(1));
  await project.run();
  for (const args of [['--grep', 'nothing'], ['--repeat', 'often', '--grep', 'c0'], ['--dry-run']])
    expect([(await project.run(args)).code, reportsIn(project)]).toEqual([2, REPORTS]);
  expect((await project.command(['report'])).code).toBe(0);
});

test('the record outlives a run that reached no verdict, for accept and compare', async () => {
  const { project } = await liveProject({ cases: numberedCases(1), replies: { c0: [['a']] } });
  await project.run();
  expect((await project.command(['compare', 'nowhere.json'])).code).toBe(2);
  expect((await project.command(['accept'])).code).toBe(0);
  expect((await project.command(['compare', 'reports/run.json'])).code).toBe(0);
});

test("the library's save treats the reports as the command does", async () => {
  const project = await withOneFailure();
  const options = { cwd: project.folder, env: {}, save: true };
  await run(options);
  const before = textsIn(project);
  await run({ ...options, grep: 'c0' });
  expect([textsIn(project), reportsIn(project, 'reports/grep')]).toEqual([before, REPORTS]);

  project.write({ 'skillgauge.yaml': 'gate: {}' });
  await expect(run(options)).rejects.toThrow('gate');
  expect(reportsIn(project)).toEqual([]);
  expect(() => loadRun(`${project.folder}/reports/run.json`)).toThrow('no verdict');
});

test("an MCP server's snapshot does not replace a file of the user's", async () => {
  const mcp = { command: process.execPath, args: [`${process.cwd()}/mocks/mcp-server.mjs`], name: 'shop' };
  const project = offlineProject([], {
    'skillgauge.yaml': { skills: [{ mcp }] },
    'tools.json': [{ name: 'look', description: 'Looks.', inputSchema: { type: 'object' } }],
    'fixtures/recordings/mcp/shop.json': '{"orders": []}',
  });
  const { code } = await project.command(['lint']);
  expect([code, project.read('fixtures/recordings/mcp/shop.json')]).toEqual([2, '{"orders": []}']);
});
