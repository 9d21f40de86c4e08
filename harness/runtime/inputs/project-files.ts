import { existsSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { own } from '../../base/json.ts';
import { type IgnoreRule, ignoreRulesIn, isIgnored } from './gitignore.ts';

const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py', 'requirements.txt', 'go.mod', 'Cargo.toml'];
/** What tools and editors leave behind, and local secrets. A clean clone has none of them. */
export const LOCAL_NAME =
  /^(\.git|\.idea|\.vscode|\.DS_Store|node_modules|site-packages|\.?venv|__pycache__|\.\w+_cache|\.env(\..*)?|.*\.(pyc|swp|egg-info))$/;

/** A folder that holds many projects, and so is none. */
export function isShared(folder: string): boolean {
  return [homedir(), tmpdir(), dirname(folder)].includes(folder);
}

export function hasManifest(folder: string): boolean {
  return MANIFESTS.some((name) => existsSync(join(folder, name)));
}

/** The folder and those above it, as far as they can belong to one project. */
export function foldersUpFrom(folder: string): string[] {
  const isTop = isShared(folder) || isShared(dirname(folder)) || existsSync(join(folder, '.git'));
  return isTop ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** The nearest folder with a manifest, since a config often lies in a subfolder of the code that it tests. */
export function projectRootOf(folder: string): string {
  return foldersUpFrom(folder).find(hasManifest) ?? folder;
}

/** The files below `root` that a clean clone would have too, in the same order on every machine. */
export function projectFiles(root: string, skips: (folder: string) => boolean): string[] {
  const files: string[] = [];
  const visited = new Set<string>();
  const visit = (folder: string, inherited: IgnoreRule[]): void => {
    const names = unlessUnreadable(() => readdirSync(folder))?.sort() ?? [];
    const real = realpathSync.native(folder);
    // Links may form a loop, and a virtual environment may have any name.
    if (visited.has(real) || names.includes('pyvenv.cfg') || names.includes('conda-meta')) return;
    visited.add(real);
    const rules = names.includes('.gitignore') ? [...inherited, ...ignoreRulesIn(folder)] : inherited;
    for (const name of names.filter((one) => !LOCAL_NAME.test(one))) {
      const path = join(folder, name);
      const stats = statsOf(path);
      if (!stats || isIgnored(path, stats.isDirectory(), rules)) continue;
      if (stats.isFile()) files.push(path);
      else if (stats.isDirectory() && !skips(path)) visit(path, rules);
    }
  };
  visit(root, foldersUpFrom(root).slice(1).reverse().flatMap(ignoreRulesIn));
  return files;
}

export function statsOf(path: string): Stats | undefined {
  return unlessUnreadable(() => statSync(path, { throwIfNoEntry: false }));
}

/** What we cannot read, a skill cannot read either. */
export function unlessUnreadable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (own(error, 'syscall')) return undefined;
    throw error;
  }
}
