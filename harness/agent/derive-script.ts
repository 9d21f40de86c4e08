import type { Script } from '../model/scripted.ts';
import { Toolset } from '../model/toolset.ts';
import type { Problem } from '../schema/problem.ts';
import { satisfy } from '../schema/satisfy.ts';
import { SchemaNode } from '../schema/schema-node.ts';
import type { Case, ExpectedCall, Route, ScriptedReply, Turn } from '../suite/case.ts';
import { resultsBefore } from './earlier-results.ts';
import type { Trace } from './trace.ts';

export interface DerivedScript {
  script: Script;
  /** Expected calls whose arguments provably cannot fit the schema. Filled in as the script plays. */
  conflicts: Map<ExpectedCall, Problem[]>;
  /** Turns, counted from 1, in which a value was made up. */
  guessedTurns: Set<number>;
}

/** How many scripts it takes to play every alternative of the case once. */
export function countScripts({ turns }: Case): number {
  return Math.max(...turns.map((turn) => coveringRoutes(turn).length));
}

/** The replies of a model that does just what the case expects. A turn's own `script` comes first. */
export function deriveScript({ turns, skills }: Case, variant: number, trace: Trace): DerivedScript {
  const conflicts = new Map<ExpectedCall, Problem[]>();
  const guessedTurns = new Set<number>();
  const earlier = resultsBefore(trace, Number.POSITIVE_INFINITY);

  const script = (index: number, step: number): ScriptedReply | undefined => {
    const turn = turns[index];
    if (!turn || turn.script) return turn?.script?.[step];
    const routes = coveringRoutes(turn);
    // One call a reply, so that each may use the results before it.
    const expected = (routes[variant] ?? routes[0])?.flat()[step];
    const matcher = expected?.arguments ?? turn.expect.answer;
    if (!matcher) return undefined;

    const schema = expected && Toolset.of(skills).find(expected.skill)?.parameters;
    const witness = satisfy(matcher, new SchemaNode(schema), earlier);
    // Real code may refuse made-up arguments, and then has no result to pass on.
    const lacksRealResult = trace.some(({ calls }) =>
      calls.some((call) => call.source === 'real' && call.error),
    );
    const excused = lacksRealResult && guessedTurns.size > 0;
    if (witness.guessed || excused) guessedTurns.add(index + 1);
    if (!expected)
      return { text: (typeof witness.value === 'string' && witness.value.trim()) || 'Done.', calls: [] };
    if (witness.conflicts.length > 0 && !excused) conflicts.set(expected, witness.conflicts);
    return { text: '', calls: [{ skill: expected.skill, arguments: JSON.stringify(witness.value ?? {}) }] };
  };
  return { script, conflicts, guessedTurns };
}

function coveringRoutes({ expect, script }: Turn): Route[] {
  const seen = new Set<ExpectedCall>();
  const covering = (script ? [] : (expect.routes ?? [])).filter((route) => {
    const before = seen.size;
    for (const call of route.flat()) seen.add(call);
    return seen.size > before;
  });
  return covering.length > 0 ? covering : [[]];
}
