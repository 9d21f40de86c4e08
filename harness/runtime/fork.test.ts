import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { TestProject } from '../../mocks/project.ts';

const hasPython = process.env.CI || spawnSync('python3', ['-V']).status === 0;

test.skipIf(!hasPython).each([
  ['returns', 'return -1', 0],
  ['raises', 'raise ValueError()', 1],
  ['exits', 'sys.exit(3)', 3],
])('a forked child of a Python skill that %s answers no call', async (_name, ending, status) => {
  const project = new TestProject({
    'skillgauge.yaml': { execute: ['read'] },
    'skills/s/skill.yaml': { name: 's', description: 'S.', risk: 'read', retry: 0, parameters: { n: {} } },
    'skills/s/implementation.py': `import os, sys
def s(n):
    if os.fork() == 0:
        ${ending}
    return [n, os.WEXITSTATUS(os.wait()[1])]`,
    'skills/s/tests/g.yaml': [1, 2, 3].map((n) => ({ arguments: { n }, result: [n, status] })),
  });
  const { record } = await project.run(['--only', 'golden']);
  expect(record.trials.map((trial) => trial.status)).toEqual(['pass', 'pass', 'pass']);
});
