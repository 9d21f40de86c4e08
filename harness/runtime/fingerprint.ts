import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { cached } from '../base/cached.ts';
import { glob, isWithin, rootOf } from '../base/files/find-files.ts';
import type { Config } from '../config/config.ts';
import type { Code } from '../skill/implementation.ts';
import { folderOfSkill, type Skill } from '../skill/skill.ts';
import { outputsOf } from './inputs/configs.ts';

export const SOURCE_TYPES = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'py'];
const SOURCE_FILES = `**/*.{${SOURCE_TYPES}}`;
const INSTALLED = /(^|[\\/])site-packages[\\/]/;

/** Whether the path is in the recordings or reports, which skillgauge itself writes. */
export function isOutput(path: string, config: Config): boolean {
  // A copy of the project writes elsewhere, but holds a copy of the outputs too.
  const copies = Object.values(outputsOf(config.field, config.folder));
  return [config.recordings, config.reports, ...copies].some((folder) => isWithin(path, folder));
}

/** Hashes of a skill's own code and fixtures. They are part of its results' keys, and so of the stored format. */
export class Fingerprints {
  private readonly known = new Map<string, string>();
  private readonly skillFolders: Set<string>;

  constructor(
    private readonly config: Config,
    skills: Skill[],
  ) {
    this.skillFolders = new Set(skills.map(folderOfSkill));
  }

  ofFunction(skill: Skill, code: Code | undefined): unknown {
    if (!code || !('file' in code)) return code;
    return [code.name, this.ofCode(dirname(code.file)), this.ofSharedCode(this.libraryOf(skill))];
  }

  /** The listed folder in which the skill was found, or else its own. */
  libraryOf(skill: Skill): string {
    const own = folderOfSkill(skill);
    return this.config.skills.map(rootOf).find((root) => isWithin(own, root)) ?? own;
  }

  ofData(path: string): string {
    return this.hash('data', path, () =>
      statSync(path).isDirectory() ? glob(['**'], path, { dot: true }) : [path],
    );
  }

  private ofCode(folder: string): string {
    return this.hash('code', folder, () => glob([SOURCE_FILES], folder));
  }

  /** Code in a library's folder that belongs to no one skill, and that any of them may import. */
  private ofSharedCode(library: string): string {
    const isOwned = (path: string): boolean =>
      path.length > library.length && (this.skillFolders.has(path) || isOwned(dirname(path)));
    return this.hash('shared', library, () => glob([SOURCE_FILES], library).filter((file) => !isOwned(file)));
  }

  private hash(kind: string, root: string, list: () => string[]): string {
    const isInput = (file: string): boolean =>
      !isOutput(file, this.config) && !INSTALLED.test(relative(root, file));
    return cached(this.known, `${kind} ${root}`, () => {
      const hash = createHash('sha256');
      for (const file of list().filter(isInput)) {
        // Git may check the same text out with other line ends.
        const content = readFileSync(file, 'latin1').replaceAll('\r\n', '\n');
        hash.update(`${relative(root, file).replaceAll('\\', '/') || basename(file)}\0${content}\0`);
      }
      return hash.digest('hex');
    });
  }
}
