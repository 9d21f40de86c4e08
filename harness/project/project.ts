import type { Host } from '../base/host.ts';
import { InputError } from '../base/input-error.ts';
import { createRedact, type Environment, type Redact } from '../base/secrets.ts';
import type { Config } from '../config/config.ts';
import { providerOf } from '../model/api/endpoint.ts';
import type { ServerSummary } from '../record/run.ts';
import { loadLibrary } from '../skill/library.ts';
import type { Skill } from '../skill/skill.ts';
import type { Case } from '../suite/case.ts';
import { loadCases } from '../suite/suites.ts';
import { type Access, listServers } from './servers.ts';

/** Everything that the user wrote, loaded and checked. */
export interface Project {
  config: Config;
  skills: Skill[];
  cases: Case[];
  servers: ServerSummary[];
}

/** Also gives the host that its commands work with, whose secrets depend on what the project spells out. */
export async function loadProject(
  config: Config,
  access: Access,
  { env, interrupt }: Omit<Host, 'redact'>,
): Promise<{ project: Project; host: Host }> {
  const hostFor = (loaded: Pick<Project, 'skills' | 'cases'>): Host => ({
    env,
    interrupt,
    redact: redactFor({ config, ...loaded }, env),
  });
  const { skills: served, servers } = await listServers(
    config.servers,
    access,
    hostFor({ skills: [], cases: [] }),
  );
  const library = loadLibrary(config.skills, served);
  const project = { config, servers, skills: library.skills, cases: loadCases(config.suites, library) };
  return { project, host: hostFor(project) };
}

/** Blanks the models' keys, and other secrets of the environment that the project's own files do not spell out. */
function redactFor({ config, skills, cases }: Omit<Project, 'servers'>, env: Environment): Redact {
  const keyNames = [config.model, config.judge, config.agent.router.model].map(
    (model) => model?.apiKeyEnv ?? providerOf(model?.api).keyVariable,
  );
  let written: string | undefined;
  const isPublic = (value: string): boolean => {
    written ??= JSON.stringify([config.agent.system, [...skills, ...cases].map(({ field }) => field.value)]);
    return written.includes(value);
  };
  return createRedact(env, { keys: keyNames, isPublic });
}

export function refuseEmptyLibrary(skills: Skill[]): void {
  if (skills.length === 0)
    throw new InputError(
      'no skills were found',
      'Put a SKILL.md, a skill.yaml or a tool list under skills/, or set "skills".',
    );
}
