import { follow } from '../base/json.ts';
import type { EarlierResults } from '../schema/matcher.ts';
import { refersTo } from '../suite/references.ts';
import { callsOf, type Trace } from './trace.ts';

/** Resolves references such as `read_csv.rows[0].id` in the results from before reply number `reply`. */
export function resultsBefore(trace: Trace, reply = Number.POSITIVE_INFINITY): EarlierResults {
  return (reference) =>
    callsOf(trace)
      .filter((call) => call.reply < reply && call.result !== undefined && refersTo(reference, call.skill))
      .flatMap((call) => follow(call.result, reference.slice(call.skill.length)));
}
