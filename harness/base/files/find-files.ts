import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { type GlobOptions, globSync, isDynamicPattern } from 'tinyglobby';
import { compareText, own } from '../json.ts';
import { refuseAbsent, refuseUnlistedSubmodules } from './absent-files.ts';
import type { Field } from './field.ts';
import { unreadable } from './read-file.ts';

/** A folder, file or glob from the config. */
export interface PathPattern {
  pattern: string;
  folder: string;
  /** Absent for a default, which need not exist. */
  field?: Field;
}

export interface FoundFile {
  path: string;
  /** False when it was only found by searching a folder, where unrelated files are normal. */
  named: boolean;
}

/** A broken link here stands for no skill or suite: it is an editor's lock, a package or a skill's test data. */
const UNRELATED = /(^|\/)(\.[^/]*|node_modules)$|(^|\/)(tests|evals?)\/(files|fixtures)(\/|$)/;

/** Sorted, because the order of skills is part of what a model sees. */
export function glob(patterns: string[], folder: string, { dot = false, isWhole = false } = {}): string[] {
  const options = {
    absolute: true,
    caseSensitiveMatch: false,
    ignore: ['**/node_modules/**', '**/.git/**', '**/.venv/**'],
  };
  return (isWhole ? searchWhole : globSync)(patterns, { ...options, dot, cwd: folder })
    .sort(compareText)
    .map((path) => resolve(path));
}

/** A glob that fails where the usual one would pass over what it cannot look into. */
function searchWhole(patterns: string[], options: GlobOptions & { cwd: string }): string[] {
  const [links, emptyFolders, errors]: [string[], string[], unknown[]] = [[], [], []];
  // Watching the glob's own reads saves a second walk. It swallows their errors, so those are thrown afterwards.
  const read = (folder: string): Dirent[] => {
    try {
      const entries = readdirSync(folder, { withFileTypes: true });
      if (entries.length === 0) emptyFolders.push(resolve(folder));
      for (const entry of entries) if (entry.isSymbolicLink()) links.push(join(folder, entry.name));
      return entries;
    } catch (error) {
      if (existsSync(`${folder}/.`) || own(error, 'code') === 'EACCES')
        errors.push(unreadable(folder, error));
      return [];
    }
  };
  const found = globSync(patterns, {
    ...options,
    fs: { readdirSync: read as unknown as typeof readdirSync },
  });
  if (errors.length > 0) throw errors[0];
  for (const link of links) if (!UNRELATED.test(relativePath(options.cwd, link))) refuseAbsent(link);
  emptyFolders.forEach(refuseAbsent);
  refuseUnlistedSubmodules(emptyFolders, options.cwd);
  return found;
}

export function findFiles(sources: PathPattern[], inFolder: string[]): FoundFile[] {
  const found = new Map<string, FoundFile>();
  for (const source of sources) {
    refuseAbsent(rootOf(source));
    const files = expand(source, inFolder);
    if (files.length === 0) {
      source.field?.fail(
        `"${source.pattern}" matches no file that can be loaded`,
        `Paths are relative to the config file, and folders are searched for ${inFolder.join(', ')}.`,
      );
    }
    for (const file of files) {
      // Links can lead to one file in several ways.
      const real = realpathSync.native(file.path);
      const first = found.get(real) ?? file;
      found.set(real, { path: file.path === real ? real : first.path, named: first.named || file.named });
    }
  }
  return [...found.values()];
}

function expand({ pattern, folder }: PathPattern, inFolder: string[]): FoundFile[] {
  const path = resolve(folder, pattern);
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (stats?.isDirectory()) return searchFolder(path, inFolder).map((file) => ({ path: file, named: false }));
  if (stats) return [{ path, named: true }];
  if (!isDynamicPattern(pattern)) return [];
  const options = { cwd: folder, absolute: true, onlyFiles: false, expandDirectories: false };
  return searchWhole([pattern], { ...options, ignore: ['**/node_modules/**'] })
    .sort(compareText)
    .flatMap((match) => expand({ pattern: match, folder }, inFolder));
}

/** Hidden folders are searched only for Markdown: agents keep skills there, but the rest is settings. */
function searchFolder(folder: string, patterns: string[]): string[] {
  const isMarkdown = (pattern: string): boolean => pattern.endsWith('.md');
  const [markdown, others] = [patterns.filter(isMarkdown), patterns.filter((one) => !isMarkdown(one))];
  const hidden = markdown.length > 0 ? glob(markdown, folder, { dot: true }) : [];
  return [...glob(others, folder, { isWhole: true }), ...hidden].sort(compareText);
}

/** The file or folder that a source names, or the folder in which its glob starts. */
export function rootOf({ folder, pattern }: PathPattern): string {
  return resolve(folder, pattern.replace(/[^/]*[*?{].*/, ''));
}

/** Resolves a path relative to the file in which it is written, and fails if nothing is there. */
export function existingPath(field: Field): string {
  const path = resolve(dirname(field.origin.file), field.text().replaceAll('\\', '/'));
  return existsSync(path)
    ? path
    : field.fail(`there is no "${field.text()}"`, 'Paths are relative to this file.');
}

/** The top of the git repository that holds `folder`. */
export function repositoryOf(folder: string): string | undefined {
  for (let path = folder; path !== dirname(path); path = dirname(path))
    if (existsSync(join(path, '.git'))) return path;
  return undefined;
}

/** Also true of the folder itself. */
export function isWithin(path: string, folder: string): boolean {
  return `${path}${sep}`.startsWith(folder.endsWith(sep) ? folder : `${folder}${sep}`);
}

/** With forward slashes, so that it reads the same on every machine. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).replaceAll('\\', '/');
}
