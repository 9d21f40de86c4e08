import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { glob } from '../../config/find-files.ts';

const INSTALLED = /(^|[\\/])(site-packages|__pycache__)[\\/]/;

/** Hashes of code and data, so that a recorded result goes stale with them. Each is worked out once. */
export class Fingerprints {
  private readonly known = new Map<string, string>();

  constructor(private readonly isOutput: (path: string) => boolean) {}

  /** Of a file, or of the files in a folder that match the pattern. */
  of(path: string, pattern: string): string {
    const key = `${path}\n${pattern}`;
    const fingerprint = this.known.get(key) ?? this.compute(path, pattern);
    this.known.set(key, fingerprint);
    return fingerprint;
  }

  private compute(path: string, pattern: string): string {
    const hash = createHash('sha256');
    for (const file of statSync(path).isDirectory() ? glob([pattern], path) : [path]) {
      if (this.isOutput(file) || INSTALLED.test(relative(path, file))) continue;
      // Git may check the same text out with other line ends.
      const content = readFileSync(file, 'latin1').replaceAll('\r\n', '\n');
      hash.update(`${relative(path, file).replaceAll('\\', '/') || basename(file)}\0${content}\0`);
    }
    return hash.digest('hex');
  }
}
