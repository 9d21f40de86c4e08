import type { JsonObject } from '../config/json.ts';
import type { Tape } from '../model/recorder.ts';
import type { Skill } from '../skill/skill.ts';
import type { Case } from '../suite/case.ts';
import type { RealCode } from './real-code.ts';
import { standIn } from './stand-in.ts';
import type { Call } from './trace.ts';

export type Execute = (skill: Skill, args: JsonObject) => Promise<Pick<Call, 'result' | 'error' | 'source'>>;

/** For one trial: a call gets its mock, else the real result if that is allowed, else a stand-in. */
export function createExecutor({ mocks }: Case, code: RealCode, tape?: Tape): Execute {
  const counts = new Map<string, number>();
  return async (skill, args) => {
    const count = counts.get(skill.name) ?? 0;
    counts.set(skill.name, count + 1);
    const outcomes = mocks.get(skill.name);
    if (outcomes) return { ...outcomes[Math.min(count, outcomes.length - 1)], source: 'mock' };

    const implementation = code.of(skill);
    if (!implementation) return standIn(skill, args);
    const run = (): ReturnType<typeof implementation.run> => implementation.run(args);
    const outcome = await (tape ? tape.outcome([skill.name, args, implementation.fingerprint], run) : run());
    return { ...outcome, source: 'real' };
  };
}
