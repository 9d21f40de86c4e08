import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { compareText } from '../json.ts';
import type { Field } from './field.ts';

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

/** Sorted, because the order of skills is part of what a model sees. */
export function glob(patterns: string[], folder: string, { dot = false } = {}): string[] {
  const options = {
    absolute: true,
    caseSensitiveMatch: false,
    ignore: ['**/node_modules/**', '**/.git/**', '**/.venv/**'],
  };
  return globSync(patterns, { ...options, dot, cwd: folder })
    .sort(compareText)
    .map((path) => resolve(path));
}

export function findFiles(sources: PathPattern[], inFolder: string[]): FoundFile[] {
  const found = new Map<string, FoundFile>();
  for (const source of sources) {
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
  return globSync(pattern, { ...options, ignore: ['**/node_modules/**'] })
    .sort(compareText)
    .flatMap((match) => expand({ pattern: match, folder }, inFolder));
}

/** Hidden folders are searched only for Markdown: agents keep skills there, but the rest is settings. */
function searchFolder(folder: string, patterns: string[]): string[] {
  const isMarkdown = (pattern: string): boolean => pattern.endsWith('.md');
  const hidden = patterns.some(isMarkdown) ? glob(patterns.filter(isMarkdown), folder, { dot: true }) : [];
  return [
    ...glob(
      patterns.filter((pattern) => !isMarkdown(pattern)),
      folder,
    ),
    ...hidden,
  ].sort(compareText);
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
