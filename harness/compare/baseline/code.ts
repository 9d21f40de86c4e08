import type { PathPattern } from '../../base/files/find-files.ts';
import { InputError } from '../../base/input-error.ts';
import type { Project } from '../../project/project.ts';
import { Fingerprints } from '../../runtime/fingerprint.ts';
import { findCode, findFormatter, skillsNamed } from '../../skill/implementation.ts';
import { byName, type Skill } from '../../skill/skill.ts';
import { allSkills } from '../../suite/case.ts';

/** The skills that may run and whose code differs from that of the `old` skills, which came from `sources`. */
export function recodedSkills(
  old: Skill[],
  sources: PathPattern[],
  { config, skills, cases }: Project,
): string[] {
  const then = new Fingerprints({ ...config, skills: sources }, old);
  const now = new Fingerprints(config, skills);
  const earlier = byName(old);
  return [...skillsNamed(config.execute, allSkills(skills, cases))]
    .filter((skill) => {
      const before = earlier.get(skill.name);
      const code = before && codeOf(before, then);
      return code !== undefined && code !== codeOf(skill, now);
    })
    .map(({ name }) => name);
}

/** Undefined when there is no code to be found, as in a folder of bare definitions. */
function codeOf(skill: Skill, fingerprints: Fingerprints): string | undefined {
  try {
    const code = [findCode(skill), findFormatter(skill)];
    return code[0] && JSON.stringify(code.map((one) => fingerprints.ofFunction(skill, one)));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
