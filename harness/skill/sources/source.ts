import type { FoundFile } from '../../base/files/find-files.ts';
import type { Skill } from '../skill.ts';

/** A kind of file that skills are read from. */
export interface SkillSource {
  /** The glob that a `skills` folder is searched with. */
  pattern: string;
  /** Whether this file makes the others in and under its folder part of its skill. Those are "bundled". */
  bundlesFolder?(path: string): boolean;
  takes(file: FoundFile & { isBundled: boolean }): boolean;
  read(file: FoundFile): Skill[];
}
