import { exactEntries, exactItems, holdingDigits } from '../../base/big-numbers.ts';
import { cached } from '../../base/cached.ts';
import { parseExactJson } from '../../base/exact-json.ts';
import { Field } from '../../base/files/field.ts';
import { descend, excessOf, follow, formatPath, isObject, type JsonObject, textOf } from '../../base/json.ts';
import type { AgentConfig } from '../../config/agent-config.ts';
import { Toolset } from '../../model/toolset.ts';
import { formatProblems } from '../../schema/problem.ts';
import { readSkill } from '../../skill/read-skill.ts';

export interface PlanStep {
  skill: string;
  arguments?: JsonObject;
  when?: { value: string; equals: unknown };
  forEach?: string;
}

/** What references can reach: each finished step's result, and the current item of a `forEach`. */
export interface PlanScope {
  results: unknown[];
  item?: unknown;
}

export const PLAN_TOOL = 'submit_plan';

const REFERENCES = /\$(item\b|step(\d+))((?:\.[\w*-]+|\.\p{sc=Han}+|\[[\d*]+\])*)/gu;

const PLAN_SCHEMA = {
  type: 'object',
  required: ['steps'],
  properties: {
    steps: {
      type: 'array',
      minItems: 1,
      items: {
        type: 'object',
        required: ['skill'],
        additionalProperties: false,
        properties: {
          skill: { type: 'string' },
          arguments: {
            type: 'object',
            description: 'A value may be "$step1.field": that field of the result of step 1.',
          },
          when: {
            type: 'object',
            description: 'Run the step only if an earlier result, such as "$step1.field", equals a value.',
            required: ['value', 'equals'],
            properties: { value: { type: 'string' }, equals: {} },
          },
          forEach: {
            type: 'string',
            description:
              'Run the step for each item of an earlier list, such as "$step1.items". Use "$item.field" in arguments.',
          },
        },
      },
    },
  },
};

const planners = new WeakMap<Toolset, Toolset>();

/** The one tool of plan mode. Its description lists the skills that a plan may use. */
export function planningTools(tools: Toolset): Toolset {
  return cached(planners, tools, () => {
    const catalogue = tools.definitions.map((definition) => JSON.stringify(definition)).join('\n');
    const description = `Submit every step that the request needs, in order. They are then run, and you get their results. If no skill is needed, answer without a plan. The skills:\n${catalogue}`;
    return Toolset.of([readSkill(Field.of({ name: PLAN_TOOL, description, parameters: PLAN_SCHEMA }))]);
  });
}

/** Returns the steps, or what is wrong with them. It ignores the case, so as not to give the answer away. */
export function readPlan(
  text: string,
  tools: Toolset,
  agent: AgentConfig,
  alreadyCalled: string[],
): PlanStep[] | string {
  const plan = parseExactJson(text);
  if (!isObject(plan) || excessOf(plan)) return 'the plan must be a JSON object';
  const shapeProblems = planningTools(tools).skills[0]?.parameters.problems(plan) ?? [];
  if (shapeProblems.length > 0) return formatProblems(shapeProblems);

  const steps = plan.steps as PlanStep[];
  const names = steps.map((step) => tools.find(step.skill)?.name ?? step.skill);
  const faults = steps.flatMap((step, index) =>
    stepFaults(step, index, tools, [...alreadyCalled, ...names.slice(0, index)]).map(
      (fault) => `step ${index + 1}: ${fault}`,
    ),
  );
  const required = agent.plan?.required.map((field) => field.text()) ?? [];
  for (const name of required.filter((one) => !names.includes(one)))
    faults.push(`every plan must call ${tools.apiName(name)}`);
  if (steps.length > agent.maxCalls) faults.push(`a plan may have ${agent.maxCalls} steps at most`);
  return faults.length > 0 ? faults.join('; ') : steps;
}

function stepFaults(step: PlanStep, index: number, tools: Toolset, before: string[]): string[] {
  const skill = tools.find(step.skill);
  if (!skill) return [`there is no skill named "${step.skill}"`];
  const faults = skill.requires
    .map((field) => field.text())
    .filter((name) => !before.includes(name))
    .map((name) => `${tools.apiName(name)} must come before ${step.skill}`);

  const references = [...descend(step.arguments)].filter(([, value]) => referencesIn(value).length > 0);
  for (const text of [step.forEach, step.when?.value]) {
    if (text !== undefined && referencesIn(text)[0]?.[0] !== text)
      faults.push(`"${text}" must be a reference such as "$step1.field"`);
  }
  for (const text of [step.forEach, step.when?.value, ...references.map(([, value]) => value)]) {
    for (const [reference, source, number] of referencesIn(text)) {
      const isKnown =
        source === 'item'
          ? step.forEach !== undefined && text !== step.forEach
          : Number(number) >= 1 && Number(number) <= index;
      if (!isKnown) faults.push(`"${reference}" is not the result of an earlier step`);
    }
  }
  // A referenced value is not known yet; it is validated when the step runs.
  const pending = new Set(references.map(([path]) => formatPath(path)));
  const problems = skill.parameters
    .problems(step.arguments ?? {})
    .filter(({ path }) => !pending.has(formatPath(path)));
  return problems.length > 0 ? [...faults, formatProblems(problems)] : faults;
}

/** A copy with each reference replaced by its value. */
export function resolveReferences(value: unknown, scope: PlanScope): unknown {
  if (Array.isArray(value))
    return holdingDigits(exactItems(value).map((item) => resolveReferences(item, scope)));
  if (isObject(value))
    return holdingDigits(
      Object.fromEntries(exactEntries(value).map(([key, item]) => [key, resolveReferences(item, scope)])),
    );
  const lookUp = ([, source, number, path = '']: string[]): unknown => {
    const found = follow(source === 'item' ? scope.item : scope.results[Number(number) - 1], path);
    return path.includes('*') ? holdingDigits(found) : (found[0] ?? null);
  };
  const [first] = referencesIn(value);
  if (!first) return value;
  // Alone, a reference keeps its type; inside text, it is spelt out.
  return first[0] === value
    ? lookUp(first)
    : String(value).replace(REFERENCES, (...match) => textOf(lookUp(match)));
}

function referencesIn(value: unknown): string[][] {
  return typeof value === 'string' ? [...value.matchAll(REFERENCES)] : [];
}
