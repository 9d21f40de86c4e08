import { clip } from '../base/json.ts';
import { uniqueBy } from '../base/lists.ts';
import { callsOf, type Trace } from '../trace/trace.ts';
import type { Finding } from './finding.ts';

/** One finding for each skill whose real code crashed. Only arguments that its schema accepts ever reach it. */
export function crashesIn(trace: Trace): Finding[] {
  const crashed = callsOf(trace).filter((call) => call.crashed);
  return uniqueBy(crashed, ({ skill }) => skill).map(({ skill, error }) => ({
    kind: 'crash',
    message: `${skill} crashed: ${clip(error?.message ?? '', 300)}`,
    skill,
  }));
}
