import { toJson } from '../base/json.ts';
import { Toolset } from '../model/toolset.ts';
import type { Problem } from '../schema/problem.ts';
import { type KnownResults, satisfy } from '../schema/satisfy.ts';
import { SchemaNode } from '../schema/schema-node.ts';
import { type Case, enforcesSchemas, type ScriptedReply } from '../suite/case.ts';
import {
  callsIn,
  countVariants,
  dependsOnResults,
  type ExpectedCall,
  routesOf,
  variantOf,
  withItem,
} from '../suite/flow.ts';
import { refersTo } from '../suite/references.ts';
import { callsOf, resultsBefore, type Trace } from '../trace/trace.ts';

/** How many scripts it takes to play every alternative of the case once. */
export function countScripts({ turns }: Case): number {
  return Math.max(...turns.map(({ script, expect }) => (script ? 1 : countVariants(expect.flow))));
}

/** The replies of a model that does just what the case expects. A turn's own `script` comes first. */
export class DerivedScript {
  /** Expected calls whose arguments provably cannot fit the schema. */
  readonly conflicts = new Map<ExpectedCall, Problem[]>();
  /** Some value had to be made up, so it proves nothing if the skill refuses it. */
  guessed = false;
  guessedArguments = false;
  private readonly steps: number[] = [];

  constructor(
    private readonly testCase: Case,
    private readonly variant: number,
    private readonly trace: Trace,
  ) {}

  next(): ScriptedReply | undefined {
    const { testCase, trace } = this;
    const index = trace.length - 1;
    const step = this.steps[index] ?? 0;
    this.steps[index] = step + 1;
    const turn = testCase.turns[index];
    if (!turn || turn.script) return turn?.script?.[step];

    // Each reply makes one call, so that each call can use the results before it.
    const { flow, answer } = turn.expect;
    const results = resultsBefore(trace);
    const route = flow && routesOf(variantOf(flow, this.variant), results)[0];
    const inOrder = route?.flatMap((calls) => calls.toSorted((a, b) => takesResults(a) - takesResults(b)));
    const expected = inOrder?.[step];
    const matcher = expected?.arguments ?? answer;
    if (!matcher) return undefined;
    const isMadeUp = (reference: string): boolean =>
      callsOf(trace).some(
        ({ skill, source }) =>
          source === 'empty stand-in' && (refersTo(reference, skill) || refersTo(reference, 'item')),
      );
    const known: KnownResults = Object.assign(withItem(results, expected ?? {}), {
      doubt: (reference: string) => (isMadeUp(reference) ? ('stand-in' as const) : undefined),
    });
    const { value, conflicts, guessed } = satisfy(matcher, parametersOf(testCase, expected), known);

    // Real code may refuse made-up arguments, and then has no result to pass on.
    const excused = this.guessed && callsOf(trace).some((call) => call.source === 'real' && call.error);
    this.guessed ||= guessed;
    if (!expected) return { text: (typeof value === 'string' && value.trim()) || 'Done.', calls: [] };
    this.guessedArguments ||= guessed;
    if (conflicts.length > 0 && !excused) this.conflicts.set(expected, conflicts);
    return { text: '', calls: [{ skill: expected.skill, arguments: toJson(value ?? {}) }] };
  }
}

/** Conflicts in the expected calls that no derived script makes: beside a written script, or in a branch. */
export function staticConflicts(testCase: Case): Map<ExpectedCall, Problem[]> {
  const unknown: KnownResults = Object.assign(() => [], { doubt: () => 'unknown' as const });
  const entries = testCase.turns
    .filter(({ script, expect }) => script || dependsOnResults(expect.flow))
    .flatMap(({ expect }) => callsIn(expect.flow))
    .map((call) => [call, satisfy(call.arguments, parametersOf(testCase, call), unknown).conflicts] as const);
  return new Map(entries.filter(([, conflicts]) => conflicts.length > 0));
}

function parametersOf({ skills, turns }: Case, call: ExpectedCall | undefined): SchemaNode {
  const isFree = turns.some(
    ({ expect }) =>
      !enforcesSchemas(expect) && callsIn(expect.flow).some(({ field }) => field === call?.field),
  );
  return new SchemaNode(call && !isFree ? Toolset.of(skills).find(call.skill)?.parameters : undefined);
}

function takesResults({ field }: ExpectedCall): number {
  return Number(JSON.stringify(field.value).includes('"$from"'));
}
