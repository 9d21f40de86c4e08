import { exactItems } from '../base/big-numbers.ts';
import type { Field } from '../base/files/field.ts';
import { follow } from '../base/json.ts';
import { joined } from '../base/lists.ts';
import { type EarlierResults, type Matcher, matches } from '../schema/matcher.ts';
import { refersTo } from './references.ts';

/** The calls that a turn expects, as written. */
export type Flow =
  | { kind: 'call'; call: ExpectedCall }
  | { kind: 'sequence' | 'parallel' | 'oneOf'; parts: Flow[] }
  | { kind: 'if'; reference: string; test: Matcher; parts: [yes: Flow, no: Flow] }
  | { kind: 'forEach'; reference: string; parts: [Flow] };

export interface ExpectedCall {
  skill: string;
  arguments: Matcher;
  field: Field;
  /** The result that decides whether this call is expected, and so must come before it. */
  after?: string;
  /** Inside `forEach`, what `{$from: item}` stands for. */
  item?: unknown;
}

/** One acceptable set of calls. Steps happen in order; the calls within one step, in any order. */
export type Route = ExpectedCall[][];

export function callsIn(flow: Flow | undefined): ExpectedCall[] {
  if (!flow) return [];
  return flow.kind === 'call' ? [flow.call] : joined(flow.parts.map(callsIn));
}

export function dependsOnResults(flow: Flow | undefined): boolean {
  return (
    flow !== undefined && flow.kind !== 'call' && ('reference' in flow || flow.parts.some(dependsOnResults))
  );
}

/** Whether some way through the flow needs only these skills. */
export function isCoveredBy(flow: Flow, skills: ReadonlySet<string>): boolean {
  if (flow.kind === 'call') return skills.has(flow.call.skill);
  return flow.parts[flow.kind === 'oneOf' ? 'some' : 'every']((part) => isCoveredBy(part, skills));
}

/** The flow's skills that are not among these; none if some way through it can do without them. */
export function skillsLacking(flow: Flow | undefined, skills: ReadonlySet<string>): string[] {
  if (!flow || isCoveredBy(flow, skills)) return [];
  return [...new Set(callsIn(flow).map(({ skill }) => skill))].filter((skill) => !skills.has(skill));
}

/** How many variants it takes to include every alternative once. */
export function countVariants(flow: Flow | undefined): number {
  if (!flow || flow.kind === 'call') return 1;
  return (
    flow.parts.map(countVariants).reduce((a, b) => (flow.kind === 'oneOf' ? a + b : Math.max(a, b)), 0) || 1
  );
}

/** The flow with each `oneOf` narrowed to one alternative. */
export function variantOf(flow: Flow, variant: number): Flow {
  if (flow.kind === 'call') return flow;
  if (flow.kind !== 'oneOf')
    return { ...flow, parts: flow.parts.map((part) => variantOf(part, variant)) } as Flow;
  let rest = variant % countVariants(flow);
  for (const part of flow.parts) {
    if (rest < countVariants(part)) return variantOf(part, rest);
    rest -= countVariants(part);
  }
  return flow;
}

/** Every acceptable route, given the results so far. References that have no value are added to `unresolved`. */
export function routesOf(flow: Flow, results: EarlierResults, unresolved = new Set<string>()): Route[] {
  const expand = (part: Flow, context: Pick<ExpectedCall, 'after' | 'item'>): Route[] => {
    if (part.kind === 'call') return [[[{ ...part.call, ...context }]]];
    if (!('reference' in part)) {
      const expanded = part.parts.map((inner) => expand(inner, context));
      if (part.kind === 'oneOf') return expanded.flat();
      return part.kind === 'parallel' ? chain(expanded).map(asOneStep) : chain(expanded);
    }
    const value = withItem(results, context)(part.reference).at(-1);
    const after = value === undefined || isItem(part.reference, context) ? context.after : part.reference;
    if (part.kind === 'if') {
      const isMet = matches(part.test, value, results);
      if (value === undefined && !isMet) unresolved.add(part.reference);
      return expand(part.parts[isMet ? 0 : 1], { ...context, after });
    }
    if (!Array.isArray(value)) unresolved.add(part.reference);
    const items: unknown[] = Array.isArray(value) ? exactItems(value) : [];
    return [asOneStep(items.flatMap((item) => expand(part.parts[0], { after, item })[0] ?? []))];
  };
  return expand(flow, {});
}

export function withItem(results: EarlierResults, context: Pick<ExpectedCall, 'item'>): EarlierResults {
  return (reference) =>
    isItem(reference, context) ? follow(context.item, reference.slice('item'.length)) : results(reference);
}

function isItem(reference: string, context: Pick<ExpectedCall, 'item'>): boolean {
  return context.item !== undefined && refersTo(reference, 'item');
}

function chain(parts: Route[][]): Route[] {
  return parts.reduce(
    (routes, endings) => joined(routes.map((route) => endings.map((ending) => [...route, ...ending]))),
    [[]],
  );
}

function asOneStep(route: Route): Route {
  return route.length === 0 ? [] : [route.flat()];
}
