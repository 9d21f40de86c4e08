import { expect, test } from 'vitest';
import { editedProject } from '../../mocks/library.ts';
import { liveProject, numberedCases } from '../../mocks/project.ts';
import { messagesOf, score } from '../../mocks/transcripts.ts';

async function checked(code, { file = 'checks.mjs', config = {}, calls = ['a'], env } = {}) {
  const { project } = await liveProject({
    cases: numberedCases(1),
    replies: { c0: [calls, 'Done.'] },
    config: { checks: [file], ...config },
    files: { [file]: code },
  });
  return project.run([], { env });
}

test.each([
  [
    '({ answer, calls, id }) => answer === "Done." && calls[0].skill === "a" && id === "c0"',
    0,
    'pass',
    undefined,
  ],
  ['({ trace }) => trace.splice(0).length === 1', 0, 'pass', undefined],
  ['async () => "too long"', 1, 'fail', 'mine: too long'],
  ['() => false', 1, 'fail', 'mine: it does not hold'],
  ['() => ""', 1, 'fail', 'mine: it does not hold'],
  ['() => {}', 3, 'error', 'the check mine broke: it returned nothing'],
  ['() => ({ pass: false })', 3, 'error', 'the check mine broke: it returned {"pass":false}'],
  ['() => { throw new Error("my-own-secret-1"); }', 3, 'error', 'the check mine broke: [redacted]'],
])('the check %s exits %i', async (check, exit, status, message) => {
  const { code, record, trial } = await checked(`export const mine = ${check};`, {
    env: { A_KEY: 'my-own-secret-1' },
  });
  const { findings, error, turns } = trial('c0');
  expect([code, trial('c0').status, (findings[0] ?? error)?.message]).toEqual([exit, status, message]);
  expect([record.metrics.pass?.cases, turns?.length]).toEqual(
    status === 'error' ? [undefined, undefined] : [1, 1],
  );
  expect(record.remaining).toBeUndefined();
});

test.each([
  ['rule.ts', 'export default (): boolean => false;', ['rule']],
  ['rule.cjs', 'module.exports = () => false;', ['rule']],
  ['rule.cjs', 'module.exports = { one: () => false, two: () => false };', ['one', 'two']],
  [
    'rule.ts',
    'export const limit = 1; export const one = () => false; export default () => false;',
    ['one', 'rule'],
  ],
])('%s may say %s', async (file, code, names) => {
  const { findings } = (await checked(code, { file })).trial('c0');
  expect(findings.map(({ message }) => message.split(':')[0]).sort()).toEqual(names);
});

test.each([
  ['export const limit = 1;', 'exports no function'],
  ['throw new Error("x");', 'cannot load the checks'],
])('a module that says %s is refused', async (text, words) => {
  expect(await checked(text)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(`skillgauge.yaml:\\d+: .*${words}`),
  });
});

test('a broken check does not excuse a wrong call', async () => {
  const { code, trial } = await checked('export const mine = () => null;', { calls: ['b'] });
  expect([code, trial('c0').notes[0]]).toEqual([1, 'Not checked: the check mine broke: it returned null']);
});

test('the early end is kept only when the config asks for it', async () => {
  const { trial } = await checked('export const mine = () => true;', {
    config: { agent: { finish: false } },
  });
  expect(trial('c0').endedEarly).toBe(true);
});

test('another config is measured with the same checks', async () => {
  const { project } = await editedProject({
    after: { beta: 'More.' },
    config: { checks: 'checks.mjs' },
    files: { 'checks.mjs': 'export const mine = () => false;', 'other.yaml': { skills: 'old' } },
  });
  const { record } = await project.command(['compare', 'other.yaml']);
  expect(record.comparison.differences.pass).toMatchObject({ before: 0, after: 0 });
});

test.each([
  ['Hello.', 0],
  ['Go away.', 1],
  ['', 3],
])('score applies checks to a line of no case that says "%s"', async (answer, exit) => {
  const { code } = await score([{ messages: messagesOf('Hi', answer) }], {
    'skillgauge.yaml': { checks: 'checks.mjs' },
    'checks.mjs': 'export const polite = ({ answer }) => answer ? answer.startsWith("Hello") : null;',
  });
  expect(code).toBe(exit);
});
