import { rounded } from '../base/big-numbers.ts';
import { cached } from '../base/cached.ts';
import { canonicalJson, type JsonObject } from '../base/json.ts';
import { exampleOf } from '../schema/example.ts';
import { readMatcher } from '../schema/read-matcher.ts';
import { satisfy } from '../schema/satisfy.ts';
import { SchemaNode } from '../schema/schema-node.ts';
import type { GoldenSample, Skill } from '../skill/skill.ts';
import type { Call } from '../trace/trace.ts';

const generated = new WeakMap<Skill, unknown>();

/** The result for a call that has no mock and may not really run. */
export function standIn(skill: Skill, args: JsonObject): Pick<Call, 'result' | 'source'> {
  const samples = skill.samples.filter((sample) => !sample.fails);
  const golden =
    samples.find((sample) => canonicalJson(sample.arguments) === canonicalJson(args)) ?? samples[0];
  if (golden) return { result: resultOf(golden), source: 'stand-in' };

  const result = cached(generated, skill, () =>
    skill.returns ? exampleOf(new SchemaNode(skill.returns), true) : {},
  );
  // A made-up value fits the schema, but tells the model nothing.
  return { result, source: 'empty stand-in' };
}

// A golden result may hold matchers, which a model must not be shown.
function resultOf({ field }: GoldenSample): unknown {
  return rounded(satisfy(readMatcher(field.at('result')), new SchemaNode(), () => []).value) ?? null;
}
