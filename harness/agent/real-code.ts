import { dirname } from 'node:path';
import type { Config } from '../config/config.ts';
import type { Host } from '../config/host.ts';
import type { JsonObject } from '../config/json.ts';
import { allowedSkills, findCode, fingerprintOf } from '../skill/implementation.ts';
import type { Outcome } from '../skill/outcome.ts';
import type { Skill } from '../skill/skill.ts';
import { WorkerPool } from './worker-pool.ts';

export interface Implementation {
  /** Changes when the code, or what it is called with, does. */
  fingerprint: unknown;
  run(args: JsonObject): Promise<Outcome>;
}

/** The real code of the skills that `execute` allows. No other code is ever loaded. */
export class RealCode {
  private readonly implementations = new Map<Skill, Implementation>();
  private readonly pool: WorkerPool;

  constructor(config: Config, skills: Skill[], { env, redact, interrupt }: Host) {
    this.pool = new WorkerPool(env, interrupt);
    const fingerprints = new Map<string, string>();
    for (const skill of allowedSkills(config.execute, skills)) {
      const code = findCode(skill);
      if (!code) continue;
      const source = fingerprints.get(dirname(code.file)) ?? fingerprintOf(code.file);
      fingerprints.set(dirname(code.file), source);
      this.implementations.set(skill, {
        fingerprint: [source, code.name, skill.parameters.json],
        run: async (args) => {
          const job = { code, arguments: skill.parameters.withDefaults(args), folder: config.folder };
          return redact(await this.pool.run(job, skill.timeoutSeconds));
        },
      });
    }
  }

  of(skill: Skill): Implementation | undefined {
    return this.implementations.get(skill);
  }

  close(): void {
    this.pool.close();
  }
}
