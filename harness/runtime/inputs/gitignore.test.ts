import { execFileSync } from 'node:child_process';
import { relative } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TestProject } from '../../../mocks/project.ts';
import { projectFiles } from './project-files.ts';

test('the files of a project are those that git would add', () => {
  const names = ['a.x', 'b.y', 'a/a.x', 'a/b/b.y', 'a/b/c', 'b/a/c', 'c'];
  const project = new TestProject(Object.fromEntries(names.map((name) => [name, 'x'])));
  const git = (...args) => execFileSync('git', args, { cwd: project.folder, encoding: 'utf8' });
  git('init', '-q');
  const part = fc.constantFrom(
    'a',
    'b',
    'c',
    '*',
    '**',
    '*.x',
    '?.y',
    '[ab]',
    '[!a]*',
    '[a-c].*',
    '\\a',
    '[c-a]',
  );
  const line = fc
    .tuple(
      fc.constantFrom('', '', '!', '/', '!/', '#'),
      fc.array(part, { minLength: 1, maxLength: 3 }),
      fc.constantFrom('', '/', ' '),
    )
    .map(([start, parts, end]) => start + parts.join('/') + end);
  const rules = fc.array(line, { maxLength: 4 }).map((lines) => lines.join('\n'));
  fc.assert(
    fc.property(rules, rules, (top, inner) => {
      project.write({ '.gitignore': top, 'a/.gitignore': inner });
      const ours = projectFiles(project.folder, () => false).map((file) => relative(project.folder, file));
      const gits = git('ls-files', '--others', '--exclude-per-directory=.gitignore')
        .split('\n')
        .filter(Boolean);
      expect(ours.sort()).toEqual(gits.sort());
    }),
    { seed: 1, numRuns: 150 },
  );
});
