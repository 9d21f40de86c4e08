import { callingLoop } from '../agent/loop.ts';
import { planLoop } from '../agent/plan-loop.ts';
import { Router } from '../agent/router/router.ts';
import { RealCode } from '../agent/runtime/real-code.ts';
import type { Driver } from '../agent/session.ts';
import type { Config } from '../config/config.ts';
import type { Host } from '../config/host.ts';
import { skillsNamed } from '../skill/implementation.ts';
import { allSkills } from '../suite/case.ts';
import { offered } from '../suite/read-case.ts';
import { Audit } from './audit.ts';
import type { Project } from './project.ts';

/** What every stage works with. */
export interface StageContext {
  config: Config;
  host: Host;
  code: RealCode;
  router: Router;
  driver: Driver;
  audit: Audit;
}

/** `offline` forbids calls to HTTP skills. */
export async function createContext(
  { config, skills: library, cases }: Project,
  host: Host,
  offline: boolean,
): Promise<StageContext> {
  const { agent } = config;
  const skills = allSkills(library, cases);
  const planned = agent.plan ? [...agent.plan.required, ...skills.flatMap((skill) => skill.requires)] : [];
  for (const field of planned) offered(field.text(), field, skills);

  let driver: Driver = agent.plan ? planLoop : callingLoop;
  if (agent.module) {
    const { loadOwnAgent } = await import('../agent/own-agent.ts');
    driver = await loadOwnAgent(agent.module, config.model?.name ?? 'scripted', host);
  }
  const router = new Router(agent, skillsNamed(agent.authorize, skills));
  return {
    config,
    host,
    driver,
    router,
    code: new RealCode(config, skills, host, offline),
    audit: new Audit(config.reports),
  };
}
