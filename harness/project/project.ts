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
  const hostFor = (written: (Skill | Case)[]): Host => ({
    env,
    interrupt,
    redact: redactFor({ config, model }, written, env),
  });
  const served = await listServers(config.servers, access, hostFor([]));
  const library = loadLibrary(config.skills, served.skills);
  const cases = loadCases(config.suites, library);
  const project = { config, model, servers: served.servers, skills: library.skills, cases };
  return { project, host: hostFor([...library.skills, ...cases]) };
}

/** Blanks the models' keys, and other secrets of the environment that the project's own files do not spell out. */
function redactFor({ config, model }: Settings, written: (Skill | Case)[], env: Environment): Redact {
  const keyNames = [model, config.judge, config.agent.router.model].flatMap((one) => {
    const { keyVariable, tokenVariable = [] } = providerOf(one?.api);
    return one?.apiKeyEnv ?? [keyVariable, tokenVariable].flat();
  });
  let text: string | undefined;
  const isPublic = (value: string): boolean => {
    text ??= JSON.stringify([config.agent.system, written.map(({ field }) => field.value)]);
    return text.includes(value);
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
