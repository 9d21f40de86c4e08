import { own } from '../config/json.ts';
import type { EarlierResults } from '../schema/matcher.ts';
import type { Trace } from './trace.ts';

/** Resolves references such as `read_csv.rows[0].id` in the results from before reply number `reply`. */
export function resultsBefore(trace: Trace, reply: number): EarlierResults {
  return (reference) =>
    trace
      .flatMap((turn) => turn.calls)
      .filter((call) => call.reply < reply && call.result !== undefined && refersTo(reference, call.skill))
      .flatMap((call) => {
        const steps = reference.slice(call.skill.length).match(/[^.[\]]+/g) ?? [];
        return steps.reduce<unknown[]>(
          (values, step) => values.flatMap((value) => follow(value, step)),
          [call.result],
        );
      });
}

// Names may hold dots, so the name is matched as a prefix rather than split off.
function refersTo(reference: string, skill: string): boolean {
  return reference.startsWith(skill) && /^([.[]|$)/.test(reference.slice(skill.length));
}

function follow(value: unknown, step: string): unknown[] {
  if (step === '*') return typeof value === 'object' && value !== null ? Object.values(value) : [];
  return own(value, step) === undefined ? [] : [own(value, step)];
}
