import { basename, dirname } from 'node:path';
import type { Skill } from '../skill.ts';
import { isDefinitionFile, readSkillFile } from '../skill-file.ts';
import type { SkillSource } from './source.ts';

/** skill.yaml, registries and the tool lists of APIs. It takes any file that the config names. */
export const definitionFilesSource: SkillSource = {
  pattern: '**/*.{yaml,yml,json}',
  takes({ path, named, isBundled }) {
    if (named) return true;
    if (isBundled) return /^skill\.ya?ml$/i.test(basename(path));
    return isDefinitionFile(path) || !/[\\/](tests|fixtures)$/.test(dirname(path));
  },
  read: (file) => readSkillFile(file).filter((skill) => !isReallyASuite(skill)),
};

/** A suite with a name and a description looks like a skill. */
function isReallyASuite({ field }: Skill): boolean {
  const { file } = field.origin;
  const hasTests = ['cases', 'evals', 'queries'].some((key) => Array.isArray(field.at(key).value));
  return hasTests && !isDefinitionFile(file) && /[\\/](evals?|tests)[\\/]/i.test(file);
}
