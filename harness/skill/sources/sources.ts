import { definitionFilesSource } from './definition-files.ts';
import { skillMdSource } from './skill-md-files.ts';
import type { SkillSource } from './source.ts';

/** A file is read by the first source that takes it. */
export const SKILL_SOURCES: SkillSource[] = [skillMdSource, definitionFilesSource];
