import {
  constants,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isWithin } from '../../base/files/find-files.ts';
import { InputError } from '../../base/input-error.ts';
import { placeInRepository, treeIdOf, untrackedPaths, writeTree } from './git.ts';

/** A git ref in a scratch folder. What git does not hold is linked in from the working tree. */
export class Checkout {
  readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), 'skillgauge-')));
  readonly root = join(this.scratch, 'tree');
  /** The top of the working tree. */
  readonly top: string;
  /** The config's folder in the checkout. */
  home: string;
  /** The paths of today that it uses in place of its own, other than installed packages. */
  readonly shared: string[] = [];
  readonly virtualEnvironments: string[] = [];
  /** The submodules, as paths in the checkout, that neither it nor the working tree has. */
  readonly absent: string[] = [];
  private readonly ignored: string[] = [];

  constructor(
    readonly ref: string,
    readonly tree: string,
    folder: string,
    private readonly isBuilt: boolean,
  ) {
    const { top, prefix } = placeInRepository(folder);
    this.top = resolve(top);
    this.home = resolve(this.root, prefix);
  }

  /** Writes the files out, with what a build would need: installed packages and `.env` files. */
  create(): void {
    this.write(this.top, this.tree);
    // Node also looks for packages in the folders above a repository.
    for (let above = dirname(this.top); above !== dirname(above); above = dirname(above))
      if (existsSync(join(above, 'node_modules')))
        this.addPackages(join(above, 'node_modules'), join(this.scratch, 'node_modules'));
  }

  /** Links in the other ignored files. This follows any build, which must not write through a link to today's. */
  linkIgnored(outputs: string[]): void {
    const overlaps = (path: string): boolean =>
      outputs.some((one) => isWithin(one, path) || isWithin(path, one));
    for (const path of this.ignored) {
      const isCache = /[\\/]__pycache__|\.pyc$/.test(path);
      if (isCache || overlaps(path) || !link(path, this.pathOf(path))) continue;
      (isVirtualEnvironment(path) ? this.virtualEnvironments : this.shared).push(path);
    }
  }

  /** Where a path of the working tree lies in the checkout. Other paths stay as they are. */
  pathOf(path: string): string {
    return isWithin(path, this.top) ? join(this.root, relative(this.top, path)) : path;
  }

  /** Names places as `REF:PATH`, since the scratch folder will be gone. */
  explained(error: unknown): unknown {
    if (!(error instanceof InputError)) return error;
    const shown = (text: string): string => text.replaceAll(join(this.root, '/'), `${this.ref}:`);
    const { message, nextStep, place } = error;
    return new InputError(shown(message), nextStep, place && { ...place, file: shown(place.file) });
  }

  remove(): void {
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }

  private write(repository: string, tree: string): void {
    const { links, submodules } = writeTree(repository, tree, this.pathOf(repository), this.scratch);
    for (const path of links) this.repoint(join(repository, path));
    for (const { path, commit } of submodules) {
      const today = join(repository, path);
      const isThere = existsSync(join(today, '.git'));
      const own = isThere && treeIdOf(commit, today);
      if (own) this.write(today, own);
      else if (!isThere) this.absent.push(this.pathOf(today));
      else {
        rmSync(this.pathOf(today), { recursive: true, force: true });
        this.ignored.push(today);
      }
    }
    const pathsThatAre = (which: 'ignored' | 'not ignored'): string[] =>
      untrackedPaths(repository, which).map((path) => join(repository, path));
    const isInstalled = (path: string): boolean =>
      basename(path) === 'node_modules' || isVirtualEnvironment(path);
    for (const path of [...pathsThatAre('not ignored').filter(isInstalled), ...pathsThatAre('ignored')]) {
      if (basename(path) === 'node_modules') this.addPackages(path, this.pathOf(path));
      else if (/^\.env\b/.test(basename(path)) && !isVirtualEnvironment(path)) copy(path, this.pathOf(path));
      else this.ignored.push(path);
    }
  }

  /** A link must lead to the old files, if it leads into the repository, and otherwise to where it does today. */
  private repoint(today: string): void {
    const path = this.pathOf(today);
    if (!lstatSync(path).isSymbolicLink()) return;
    const target = resolve(dirname(today), readlinkSync(path));
    rmSync(path);
    symlinkSync(this.pathOf(target), path, 'junction');
    if (!isWithin(target, this.top) && basename(today) !== 'node_modules') this.shared.push(today);
  }

  /** Each package is added by itself, so that a workspace's packages can lead to their old source. */
  private addPackages(folder: string, target: string): void {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      const [path, added] = [join(folder, name), join(target, name)];
      if (name.startsWith('@')) this.addPackages(path, added);
      else if (name !== '.cache' && existsSync(path)) {
        const real = realpathSync(path);
        const isPackage = /[\\/]node_modules[\\/]/.test(real);
        // A build may write into the packages, as code generators do, so it gets copies.
        if (this.isBuilt && !lstatSync(path).isSymbolicLink()) copy(path, added);
        else link(isPackage && !this.isBuilt ? real : this.pathOf(real), added);
      }
    }
  }
}

function isVirtualEnvironment(path: string): boolean {
  return existsSync(join(path, 'pyvenv.cfg'));
}

function copy(source: string, path: string): void {
  if (!existsSync(source) || !makeRoomFor(path)) return;
  cpSync(realpathSync(source), path, {
    recursive: true,
    verbatimSymlinks: true,
    mode: constants.COPYFILE_FICLONE,
  });
}

/** False if something is there already. */
function link(target: string, path: string): boolean {
  if (!makeRoomFor(path)) return false;
  symlinkSync(target, path, 'junction');
  return true;
}

function makeRoomFor(path: string): boolean {
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  // Below a link, it would be made in the working tree.
  if (realpathSync(folder) !== folder || !lstatSync(folder).isDirectory()) return false;
  if (lstatSync(path, { throwIfNoEntry: false })) return false;
  mkdirSync(dirname(path), { recursive: true });
  return true;
}
