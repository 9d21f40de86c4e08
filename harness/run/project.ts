import type { Config } from '../config/config.ts';
import { loadLibrary } from '../skill/library.ts';
import type { Skill } from '../skill/skill.ts';
import type { Case } from '../suite/case.ts';
import { loadCases } from '../suite/suites.ts';

/** Everything that the user wrote, loaded and checked. */
export interface Project {
  config: Config;
  skills: Skill[];
  cases: Case[];
}

export function loadProject(config: Config): Project {
  const library = loadLibrary(config.skills);
  return { config, skills: library.skills, cases: loadCases(config.suites, library) };
}
