import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';

const [LINK, SUBMODULE] = ['120000', '160000'];

/** What a checkout leaves to its caller. The paths are relative to the repository. */
export interface SpecialEntries {
  links: string[];
  submodules: { path: string; commit: string }[];
}

/** The id of the ref's tree; undefined when there is no such ref, or no git. */
export function treeIdOf(ref: string, folder: string): string | undefined {
  try {
    return git(folder, ['rev-parse', '--verify', '--end-of-options', `${ref}^{tree}`]).trim();
  } catch {
    return undefined;
  }
}

/** The start of the id of whatever the ref names. */
export function shortIdOf(ref: string, folder: string): string {
  return git(folder, ['rev-parse', '--verify', '--end-of-options', `${ref}^{}`]).slice(0, 12);
}

/** The top of the repository, and the path from there to `folder`. */
export function placeInRepository(folder: string): { top: string; prefix: string } {
  const [top = '', prefix = ''] = git(folder, ['rev-parse', '--show-toplevel', '--show-prefix']).split('\n');
  return { top, prefix };
}

/** Writes a tree out through an index of its own in `scratch`, so that neither the working tree nor git's index changes. */
export function writeTree(repository: string, tree: string, target: string, scratch: string): SpecialEntries {
  const env = { GIT_INDEX_FILE: join(mkdtempSync(join(scratch, 'index-')), 'index') };
  mkdirSync(target, { recursive: true });
  git(repository, ['read-tree', tree], env);
  git(repository, ['checkout-index', '--all', `--prefix=${target}/`], env);
  const special: SpecialEntries = { links: [], submodules: [] };
  const listing = git(repository, ['ls-files', '--stage', '-z'], env).matchAll(/(\d+) (\w+) \d\t([^\0]+)/g);
  for (const [, mode, commit = '', path = ''] of listing) {
    if (mode === LINK) special.links.push(path);
    if (mode === SUBMODULE) special.submodules.push({ path, commit });
  }
  return special;
}

/** The paths that git does not track, either those that it ignores or the others. A whole folder is named once. */
export function untrackedPaths(repository: string, which: 'ignored' | 'not ignored'): string[] {
  const options = [
    '--others',
    '--exclude-standard',
    '--directory',
    ...(which === 'ignored' ? ['--ignored'] : []),
  ];
  return pathsFrom(repository, ['ls-files', ...options]).map((path) => path.replace(/\/$/, ''));
}

/** The files of the working tree that differ from the tree's, without ignored ones. */
export function changedFiles(repository: string, tree: string): string[] {
  return [
    ...pathsFrom(repository, ['diff', '--name-only', '--no-renames', tree]),
    ...pathsFrom(repository, ['ls-files', '--others', '--exclude-standard']),
  ];
}

/** Whether a file of the tree holds the word, other than prose, lockfiles and lists of what to ignore. */
export function isMentioned(repository: string, tree: string, word: string): boolean {
  const skipped = ['*ignore', '*.md', '*.lock', '*-lock.*'].map((pattern) => `:!${pattern}`);
  try {
    git(repository, [
      'grep',
      '--quiet',
      '--fixed-strings',
      '--word-regexp',
      '-e',
      word,
      tree,
      '--',
      ...skipped,
    ]);
    return true;
  } catch {
    return false;
  }
}

function pathsFrom(repository: string, [command = '', ...args]: string[]): string[] {
  return git(repository, [command, '-z', ...args])
    .split('\0')
    .filter(Boolean);
}

function git(cwd: string, args: string[], more: Record<string, string> = {}): string {
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0', ...more };
  return execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
}
