import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { glob } from '../../config/find-files.ts';

const SOURCE_FILES = '**/*.{ts,mts,cts,js,mjs,cjs,py}';
const INSTALLED = /(^|[\\/])site-packages[\\/]/;

/** Hashes of code and data, so that a recorded result goes stale with them. Each is worked out once. */
export class Fingerprints {
  private readonly known = new Map<string, string>();

  /** `skillFolders` hold definitions; `isOutput` tells the files that skillgauge itself writes. */
  constructor(
    private readonly skillFolders: Set<string>,
    private readonly isOutput: (path: string) => boolean,
  ) {}

  ofData(path: string): string {
    return this.hash('data', path, () =>
      statSync(path).isDirectory() ? glob(['**'], path, { dot: true }) : [path],
    );
  }

  ofCode(folder: string): string {
    return this.hash('code', folder, () => glob([SOURCE_FILES], folder));
  }

  /** Code in a library's folder that belongs to no one skill, and that any of them may import. */
  ofSharedCode(library: string): string {
    const isOwned = (path: string): boolean =>
      path.length > library.length && (this.skillFolders.has(path) || isOwned(dirname(path)));
    return this.hash('shared', library, () => glob([SOURCE_FILES], library).filter((file) => !isOwned(file)));
  }

  private hash(kind: string, root: string, list: () => string[]): string {
    const key = `${kind} ${root}`;
    let fingerprint = this.known.get(key);
    if (fingerprint) return fingerprint;
    const hash = createHash('sha256');
    for (const file of list().filter((one) => !this.isOutput(one) && !INSTALLED.test(relative(root, one)))) {
      // Git may check the same text out with other line ends.
      const content = readFileSync(file, 'latin1').replaceAll('\r\n', '\n');
      hash.update(`${relative(root, file).replaceAll('\\', '/') || basename(file)}\0${content}\0`);
    }
    fingerprint = hash.digest('hex');
    this.known.set(key, fingerprint);
    return fingerprint;
  }
}
