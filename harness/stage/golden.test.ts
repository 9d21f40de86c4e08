import { expect, test } from 'vitest';
import { TestProject } from '../../mocks/project.ts';

const returns = { type: 'object', properties: { half: { type: 'integer' } } };
const library = (samples, execute) =>
  new TestProject({
    'skillgauge.yaml': { execute },
    'skills/math/skill.yaml': {
      name: 'halve',
      description: 'H.',
      risk: 'read',
      retry: 0,
      parameters: { n: 'integer' },
      returns,
    },
    'skills/math/implementation.js': `exports.halve = ({ n }) => {
      if (n === 13) throw new Error('Unlucky.');
      return n < 0 ? { status: 'error', error_code: 'NEGATIVE', message: 'Below zero.' } : { half: n / 2, at: Date.now() };
    };`,
    'skills/math/tests/golden.yaml': samples,
  });

test('each sample is a trial, checked against its outcome and against returns', async () => {
  const table = [
    [4, { result: { half: 2 } }, []],
    [4, { result: { at: { $schema: { type: 'integer' } } } }, []],
    [4, { result: { half: 3 } }, ['wrong-result']],
    [3, { result: { half: 1.5 } }, ['invalid-result']],
    [4, { error: true }, ['wrong-result']],
    [-1, { error: 'NEGATIVE' }, []],
    [-1, { error: { message: 'zero' } }, []],
    [-1, { error: 'OTHER' }, ['wrong-result']],
    [-1, { result: {} }, ['wrong-result']],
    [13, { error: true }, ['wrong-result']],
    [13, { error: '' }, ['wrong-result']],
    [13, { error: { status: 'error' } }, ['wrong-result']],
    [-1, { error: { status: 'error' } }, []],
    ['4', { error: true }, ['wrong-result']],
    ['4', { error: 'INVALID_ARGUMENTS' }, []],
  ];
  const project = library(
    table.map(([n, outcome]) => ({ arguments: { n }, ...outcome })),
    ['read'],
  );
  const { code, record, stdout } = await project.run(['--only', 'golden']);
  expect(record.trials.map(({ findings }) => findings.map(({ kind }) => kind))).toEqual(
    table.map((row) => row[2]),
  );
  expect([code, record.metrics]).toEqual([1, {}]);
  expect(stdout).toContain("skillgauge run --grep '^halve#3$' --only golden");
  expect((await project.run(['--grep', '^halve#1$', '--only', 'golden'])).code).toBe(0);
});

test('code that may not run is named, with the line that allows it, and is never a pass', async () => {
  const project = library([{ arguments: { n: 2 }, result: { half: 1 } }], ['write']);
  const { code, record, stdout } = await project.run(['--only', 'golden']);
  expect([code, record.trials]).toEqual([3, []]);
  expect(stdout).toContain('Code not exercised, as "execute" does not allow it: halve');
  expect(record.unexercised.allowWith).toBe('execute: [write, halve]');
  project.write({ 'skillgauge.yaml': record.unexercised.allowWith });
  expect((await project.run(['--only', 'golden'])).code).toBe(0);
});

test('a flat returns is checked like a schema', async () => {
  const project = library([{ arguments: { n: 3 }, result: {} }], ['halve']);
  project.write({
    'skills/math/skill.yaml': { name: 'halve', description: 'H.', returns: { half: 'integer' } },
  });
  expect((await project.run(['--only', 'golden'])).kinds('halve#1')).toEqual(['invalid-result']);
});

test('code that does not load fails, even where an error was expected', async () => {
  const project = library([{ arguments: { n: 1 }, error: true }], ['read']);
  project.write({ 'skills/math/implementation.js': 'exports.halve = (' });
  expect((await project.run(['--only', 'golden'])).code).toBe(1);
});
