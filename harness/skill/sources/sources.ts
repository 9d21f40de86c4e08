import { DEFINITION_FILES } from './definition-files.ts';
import { SKILL_MD_FILES } from './skill-md-files.ts';
import type { SkillSource } from './source.ts';

/** A file is read by the first source that takes it. */
export const SKILL_SOURCES: SkillSource[] = [SKILL_MD_FILES, DEFINITION_FILES];
