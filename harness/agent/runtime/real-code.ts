import { dirname, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../../config/config.ts';
import type { Host } from '../../config/host.ts';
import { type JsonObject, mapText } from '../../config/json.ts';
import { createRedact } from '../../config/secrets.ts';
import { TrialError } from '../../model/model.ts';
import { acts } from '../../skill/guardrails.ts';
import {
  type Code,
  type FunctionCode,
  findCode,
  findFormatter,
  isHttp,
  skillsNamed,
} from '../../skill/implementation.ts';
import { type Execution, isFault } from '../../skill/outcome.ts';
import type { Skill } from '../../skill/skill.ts';
import type { HttpMock } from '../../suite/read-mocks.ts';
import { Fingerprints } from './fingerprint.ts';
import { WorkerPool } from './worker-pool.ts';
import { Workspace } from './workspace.ts';

const SOURCE_FILES = '**/*.{ts,mts,cts,js,mjs,cjs,py}';
const VARIABLE = /\$\{(\w+)\}/g;

/** The real code of the skills that `execute` allows, inside their guardrails. No other code is ever loaded. */
export class RealCode {
  private readonly allowed: Set<Skill>;
  private readonly code = new Map<Skill, { main?: Code; formatter?: FunctionCode }>();
  private readonly pool: WorkerPool;
  private readonly fingerprints = new Fingerprints((path) => this.isOutput(path));

  /** `offline` forbids calls to HTTP endpoints. */
  constructor(
    private readonly config: Config,
    skills: Skill[],
    private readonly host: Host,
    private readonly offline: boolean,
  ) {
    this.pool = new WorkerPool(config.python, host);
    this.allowed = skillsNamed(config.execute, skills);
    for (const skill of this.allowed)
      this.code.set(skill, { main: findCode(skill), formatter: findFormatter(skill) });
  }

  /** Whether the skill has code at all, allowed or not. Nothing is loaded to find out. */
  has(skill: Skill): boolean {
    return skill.field.at('execute').given !== undefined || findCode(skill) !== undefined;
  }

  /** Why the skill's code cannot run, if it cannot. */
  obstacle(skill: Skill): 'not allowed' | 'no code' | 'offline' | undefined {
    if (!this.allowed.has(skill)) return 'not allowed';
    if (!this.code.get(skill)?.main) return 'no code';
    return this.offline && isHttp(skill) ? 'offline' : undefined;
  }

  workspace(fixtures = this.config.fixtures): Workspace {
    return new Workspace(this.config.folder, fixtures, (path) => this.isOutput(path));
  }

  /** Changes with anything, other than the arguments, that could change the skill's result. */
  fingerprint(skill: Skill, { fixtures }: Workspace): unknown[] {
    const { main, formatter } = this.code.get(skill) ?? {};
    const describe = (code?: Code): unknown =>
      code && 'file' in code ? [this.fingerprints.of(dirname(code.file), SOURCE_FILES), code.name] : code;
    const { timeoutSeconds, retries } = skill.guardrails;
    const data = fixtures.map((path) => this.fingerprints.of(path, '**'));
    return [describe(main), describe(formatter), data, skill.parameters.json, timeoutSeconds, retries];
  }

  /** With `nextMock`, an HTTP skill reaches nothing real, and so needs no permission. */
  run(skill: Skill, args: JsonObject, workspace: Workspace, nextMock?: () => HttpMock): Promise<Execution> {
    const { main = findCode(skill) as Code, formatter } = this.code.get(skill) ?? {};
    const { timeoutSeconds, retries, retryPauseSeconds } = skill.guardrails;
    const variables =
      'url' in main ? [...JSON.stringify(main).matchAll(VARIABLE)].map((match) => match[1] ?? '') : [];
    const code = 'url' in main ? this.withVariables(main, nextMock !== undefined) : main;
    const onlyReads = 'url' in main || (skill.risk === 'read' && !acts(skill));

    const attemptAll = async (folder: string): Promise<Execution> => {
      const place = { folder, project: this.config.folder };
      for (let attempts = 1, latencyMs = 0; ; attempts++) {
        const job = {
          ...place,
          code,
          input: skill.parameters.withDefaults(args),
          spread: true,
          mock: nextMock?.(),
        };
        const { outcome, latencyMs: took } = await this.pool.run(job, timeoutSeconds);
        latencyMs += took;
        if (outcome.error && isFault(outcome.error) && attempts <= retries) {
          await sleep(retryPauseSeconds * 1000);
          latencyMs += retryPauseSeconds * 1000;
          continue;
        }
        const timing = { latencyMs: Math.round(latencyMs * 10) / 10, attempts };
        if (outcome.error || !formatter) return { ...outcome, ...timing };
        const shaped = await this.pool.run(
          { ...place, code: formatter, input: outcome.result, spread: false },
          timeoutSeconds,
        );
        const { error, result: formatted } = shaped.outcome;
        return error
          ? { error: { ...error, message: `result_formatter: ${error.message}` }, ...timing }
          : { ...outcome, formatted, ...timing };
      }
    };
    const redact = variables.length > 0 ? createRedact(this.host.env, variables) : undefined;
    return workspace
      .use(onlyReads, attemptAll)
      .then((execution) => this.host.redact(redact?.(execution) ?? execution));
  }

  close(): void {
    this.pool.close();
  }

  private withVariables(code: Code, mocked: boolean): Code {
    return mapText(code, (text) =>
      text.replace(VARIABLE, (_match, name: string, offset: number) => {
        // A mocked call needs no key, and its address only has to be well formed.
        if (mocked) return offset === 0 ? 'http://localhost' : '1';
        const value = this.host.env[name];
        if (!value)
          throw new TrialError(
            `${name} is not set, and an HTTP skill needs it`,
            'Set it, or mock the skill.',
          );
        return value;
      }),
    );
  }

  private isOutput(path: string): boolean {
    return [this.config.recordings, this.config.reports].some((folder) =>
      `${path}${sep}`.startsWith(`${folder}${sep}`),
    );
  }
}
