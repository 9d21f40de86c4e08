import type { Host } from '../base/host.ts';
import { InputError } from '../base/input-error.ts';
import { createRedact, type Environment, type Redact } from '../base/secrets.ts';
import type { Config, LoadedConfig } from '../config/config.ts';
import type { ModelConfig } from '../config/model-config.ts';
import { providerOf } from '../model/api/endpoint.ts';
import type { ServerSummary } from '../record/run.ts';
import { loadLibrary } from '../skill/library.ts';
import type { Skill } from '../skill/skill.ts';
import type { Case } from '../suite/case.ts';
import { loadCases } from '../suite/suites.ts';
import { listServers, type ServerAccess } from './servers.ts';

/** How trials are run. A baseline has settings of its own. */
export interface Settings {
  config: Config;
  /** The model under test. */
  model: ModelConfig | undefined;
}

/** Everything that the user wrote, loaded and checked. */
export interface Project extends Settings {
  skills: Skill[];
  cases: Case[];
  servers: ServerSummary[];
}

/** Also returns the host, because what counts as a secret depends on what the project's own files contain. */
export async function loadProject(
  { model, ...config }: LoadedConfig,
  access: ServerAccess,
  { env, interrupt }: Omit<Host, 'redact'>,
): Promise<{ project: Project; host: Host }> {
  const hostFor = (loaded: Pick<Project, 'skills' | 'cases'>): Host => ({
    env,
    interrupt,
    redact: redactFor({ config, model, ...loaded }, env),
  });
  const { skills: served, servers } = await listServers(
    config.servers,
    access,
    hostFor({ skills: [], cases: [] }),
  );
  const library = loadLibrary(config.skills, served);
  const project = {
    config,
    model,
    servers,
    skills: library.skills,
    cases: loadCases(config.suites, library),
  };
  return { project, host: hostFor(project) };
}

/** Blanks the models' keys, and other secrets of the environment that the project's own files do not spell out. */
function redactFor({ config, model, skills, cases }: Omit<Project, 'servers'>, env: Environment): Redact {
  const keyNames = [model, config.judge, config.agent.router.model].map(
    (one) => one?.apiKeyEnv ?? providerOf(one?.api).keyVariable,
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
