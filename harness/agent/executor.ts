import type { JsonObject } from '../config/json.ts';
import { TrialError } from '../model/model.ts';
import type { Tape } from '../model/recorder.ts';
import { isHttp } from '../skill/implementation.ts';
import type { Execution } from '../skill/outcome.ts';
import type { Skill } from '../skill/skill.ts';
import type { Case } from '../suite/case.ts';
import type { HttpMock, Mock } from '../suite/read-mocks.ts';
import { previewOf } from './preview.ts';
import type { RealCode } from './runtime/real-code.ts';
import type { Workspace } from './runtime/workspace.ts';
import { standIn } from './stand-in.ts';
import type { Call } from './trace.ts';

type Performed = Omit<Call, 'skill' | 'arguments' | 'reply'>;

/** For one trial: a call gets its mock, else the real result if that is allowed, else a stand-in. */
export class Executor {
  private readonly mocksUsed = new Map<string, number>();
  private readonly workspace: Workspace;
  /** Calls whose results came from recordings, and whose files are therefore missing. */
  private readonly replayed: [Skill, JsonObject][] = [];

  constructor(
    private readonly testCase: Case,
    private readonly code: RealCode,
    private readonly tape?: Tape,
  ) {
    this.workspace = code.workspace(testCase.fixtures);
  }

  async execute(skill: Skill, args: JsonObject): Promise<Performed> {
    const performed = await this.obtain(skill, args);
    const { maxResultChars } = skill.guardrails;
    const preview =
      maxResultChars && !performed.error && previewOf(performed.shown ?? performed.result, maxResultChars);
    return preview ? { ...performed, shown: preview, previewed: true } : performed;
  }

  dispose(): Promise<void> {
    return this.workspace.dispose();
  }

  private async obtain(skill: Skill, args: JsonObject): Promise<Performed> {
    const mocks = this.testCase.mocks.get(skill.name);
    if (mocks && !mocks.some((mock) => 'http' in mock))
      return { ...this.nextMock(skill, mocks), source: 'mock' };
    if (mocks) {
      const next = (): HttpMock => (this.nextMock(skill, mocks) as { http: HttpMock }).http;
      const { formatted, latencyMs, ...outcome } = await this.code.run(skill, args, this.workspace, next);
      return { ...outcome, shown: formatted, source: 'mock' };
    }
    const obstacle = this.code.obstacle(skill);
    if (obstacle && !(obstacle === 'offline' && this.tape)) return standIn(skill, args);
    const { formatted, ...outcome } = await this.real(skill, args);
    return { ...outcome, shown: formatted, source: 'real' };
  }

  private async real(skill: Skill, args: JsonObject): Promise<Execution> {
    const { code, workspace, tape, replayed } = this;
    let ran = false;
    const run = async (): Promise<Execution> => {
      ran = true;
      if (code.obstacle(skill)) {
        throw new TrialError(
          `there is no recorded result of ${skill.name}`,
          'Run without --mode replay to record it.',
        );
      }
      // This call may need files that earlier ones made, so those are run again first.
      const earlier = isHttp(skill) ? [] : replayed.splice(0).map((call) => code.run(...call, workspace));
      return (await Promise.all([...earlier, code.run(skill, args, workspace)])).at(-1) as Execution;
    };
    if (!tape) return run();
    const execution = tape.outcome([skill.name, args, code.fingerprint(skill, workspace)], run);
    if (!ran && !isHttp(skill)) replayed.push([skill, args]);
    return execution;
  }

  private nextMock({ name }: Skill, mocks: Mock[]): Mock {
    const used = this.mocksUsed.get(name) ?? 0;
    this.mocksUsed.set(name, used + 1);
    return mocks[Math.min(used, mocks.length - 1)] as Mock;
  }
}
