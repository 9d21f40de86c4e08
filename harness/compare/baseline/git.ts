import { execFileSync } from 'node:child_process';
import { mkdtempSync, readlinkSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, extname, join, relative, resolve } from 'node:path';
import { cached } from '../../base/cached.ts';
import { isWithin, relativePath } from '../../base/files/find-files.ts';
import { InputError } from '../../base/input-error.ts';
import { SOURCE_TYPES } from '../../runtime/fingerprint.ts';

/** Another version of the project, on disk. */
export interface Tree {
  root: string;
  /** The config's folder within it. */
  home: string;
  /** Makes sure that the definitions, suites and code at or under these paths are there. */
  fetch(paths: string[]): void;
}

const TYPES = ['yaml', 'yml', 'json', 'jsonl', 'ndjson', 'csv', 'tsv', 'md', ...SOURCE_TYPES];
const [LINK, SUBMODULE] = ['120000', '160000'];

/** The id of the ref's tree; undefined when there is no such ref, or no git. */
export function treeIdOf(ref: string, folder: string): string | undefined {
  try {
    return git(folder, ['rev-parse', '--verify', '--end-of-options', `${ref}^{tree}`]).trim();
  } catch {
    return undefined;
  }
}

/** Lets `read` see a git ref through an index of its own, so that neither the working tree nor git's index changes. */
export function atRef<Result>(ref: string, folder: string, read: (tree: Tree) => Result): Result {
  const scratch = mkdtempSync(join(tmpdir(), 'skillgauge-'));
  const root = join(scratch, 'tree');
  try {
    const places = git(folder, ['rev-parse', '--show-toplevel', '--show-prefix']);
    const [top = '', prefix = ''] = places.split('\n');
    const checkout = new Checkout(top, ref, root, scratch);
    return read({ root, home: join(root, prefix), fetch: (paths) => checkout.fetch(paths) });
  } catch (error) {
    if (!(error instanceof InputError) || !error.place?.file.startsWith(root)) throw error;
    const file = `${ref}:${relative(root, error.place.file)}`;
    const message = error.message.replaceAll(`${root}/`, `${ref}:`);
    throw new InputError(message, error.nextStep, { ...error.place, file });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Writes out parts of one commit, following its links and submodules. */
class Checkout {
  private readonly index: string;
  /** The entries that can be fetched, and have not been yet. */
  private waiting: { mode: string; id: string; path: string }[] = [];
  private readonly submodules = new Map<string, Checkout>();

  constructor(
    private readonly repository: string,
    ref: string,
    private readonly root: string,
    private readonly scratch: string,
  ) {
    const id = treeIdOf(ref, repository);
    if (!id)
      throw new InputError('this submodule lacks the commit', 'Fetch it, or compare with a saved run.', {
        file: root,
      });
    this.index = join(mkdtempSync(join(scratch, 'index-')), 'index');
    this.git(['read-tree', id]);
    const listing = this.git(['ls-files', '--stage', '-z']).matchAll(/(\d+) (\w+) \d\t([^\0]+)/g);
    for (const [, mode = '', id = '', path = ''] of listing) {
      const mayBeFolder = mode === SUBMODULE || (mode === LINK && !extname(path));
      if (mayBeFolder || TYPES.includes(extname(path).slice(1).toLowerCase()))
        this.waiting.push({ mode, id, path: join(root, path) });
    }
  }

  fetch(paths: string[]): void {
    // A path may also lead through a link or a submodule.
    const due = this.waiting.filter(({ path }) =>
      paths.some((one) => isWithin(path, one) || isWithin(one, path)),
    );
    const files = new Set(due.filter(({ mode }) => mode !== SUBMODULE));
    this.waiting = this.waiting.filter((entry) => !files.has(entry));
    const names = [...files].map(({ path }) => relativePath(this.root, path));
    if (names.length > 0)
      this.git(['checkout-index', `--prefix=${this.root}/`, '-z', '--stdin'], names.join('\0'));

    for (const { mode, id, path } of due) {
      if (mode === LINK) this.follow(path);
      if (mode !== SUBMODULE) continue;
      const repository = join(this.repository, relative(this.root, path));
      cached(this.submodules, path, () => new Checkout(repository, id, path, this.scratch)).fetch(paths);
    }
  }

  private follow(link: string): void {
    const target = resolve(dirname(link), readlinkSync(link));
    // Both sides would read today's files, and so always agree.
    if (!isWithin(target, this.root))
      throw new InputError('this link leads outside the baseline', 'Compare with a saved run.', {
        file: link,
      });
    this.fetch([target]);
  }

  private git(args: string[], input?: string): string {
    return git(this.repository, args, input, { GIT_INDEX_FILE: this.index });
  }
}

function git(cwd: string, args: string[], input?: string, more: Record<string, string> = {}): string {
  const env = { ...process.env, ...more };
  return execFileSync('git', args, { cwd, env, input, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
}
