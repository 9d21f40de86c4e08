import { expect, test } from 'vitest';
import { casesFor, commitAll, editedProject, skillsWith } from '../../mocks/library.ts';

const marking = (marks) => casesFor().map((one) => ({ ...one, ...marks[one.user] }));

test('skipped cases and known failures fail no run, and every report counts them', async () => {
  const cases = marking({
    alpha0: { skip: 'the API is down' },
    alpha1: { knownFailure: 'too vague' },
    alpha2: { knownFailure: 'was flaky' },
  });
  const { project, server } = await editedProject({ cases, after: { alpha: 'drops alpha0 drops alpha1' } });
  const { code, stdout, record } = await project.run();
  expect([code, server.seen.some(({ user }) => user === 'alpha0')]).toEqual([0, false]);
  expect(record.cases).toMatchObject({ total: 19, skipped: [{ id: 'alpha0', reason: 'the API is down' }] });
  expect(record.metrics.pass.value).toBeCloseTo(18 / 19);
  for (const report of [stdout.replace(/\s+/g, ' '), project.read('reports/index.html')])
    expect(report).toContain('(1 skipped, 2 known failures)');
  expect(project.read('reports/summary.md')).toMatch(/1 skipped, 2 known failures/);
  expect(stdout).toContain('Known failures: alpha1 (too vague)');
  expect(stdout).toContain('Marked as known failures, but passed: alpha2');
  expect(project.read('reports/junit.xml')).toMatch(/"alpha0"><skipped message="the API is down"/);
  expect(project.read('reports/junit.xml')).toMatch(/<skipped message="A known failure \(too vague\)/);
});

test('a known failure excuses no other case', async () => {
  const cases = marking({ alpha1: { knownFailure: 'too vague' } });
  const { project } = await editedProject({ cases, after: { alpha: 'drops alpha0 drops alpha1' } });
  expect((await project.run()).code).toBe(1);
  expect(project.read('reports/junit.xml').match(/name="alpha\d"[^>]*><failure/g)).toHaveLength(1);
});

test.each(['skip', 'knownFailure'])('"%s" cannot hide what the same change breaks', async (mark) => {
  const { project } = await editedProject();
  commitAll(project);
  project.write({ 'suites/suite.yaml': { cases: marking({ alpha0: { [mark]: 'later' } }) } });
  expect((await project.command(['compare', 'HEAD'])).code).toBe(0);
  project.write({ 'skills/main/skill.yaml': skillsWith({ alpha: 'drops alpha0' }) });
  expect((await project.command(['compare', 'HEAD'])).code).toBe(1);
  commitAll(project);
  expect((await project.command(['compare', 'HEAD'])).code).toBe(0);
});

test('a suite of nothing but known failures is no pass', async () => {
  const cases = [{ user: 'alpha0', expect: { calls: ['beta'] }, knownFailure: 'too vague' }];
  expect((await (await editedProject({ cases })).project.run()).code).toBe(3);
});

test.each([
  [{ skip: true }, '"skip" needs a reason'],
  [{ knownFailure: null }, '"knownFailure" needs a reason'],
  [{ skip: 'later', critical: true }, 'a critical case cannot be marked "skip"'],
])('%j is refused', async (mark, cause) => {
  const { code, stderr } = await (await editedProject({ cases: marking({ alpha0: mark }) })).project.run();
  expect([code, stderr]).toEqual([2, expect.stringMatching(new RegExp(`suite.yaml:\\d+: ${cause}`))]);
});
