import type { CallContext } from '../agent/session.ts';
import { validateCall } from '../agent/validate-call.ts';
import type { JsonObject } from '../base/json.ts';
import { mapPooled } from '../base/pool.ts';
import { checkSample } from '../check/check-sample.ts';
import { Toolset } from '../model/toolset.ts';
import type { Trial, Unexercised } from '../record/run.ts';
import type { Outcome } from '../skill/outcome.ts';
import type { GoldenSample, Skill } from '../skill/skill.ts';
import type { Call } from '../trace/trace.ts';
import type { TrialContext } from '../trial/context.ts';
import {
  brokenCodeResult,
  errorResult,
  OFFLINE_CONCURRENCY,
  placeOf,
  type TrialResult,
} from '../trial/trial-result.ts';

export interface GoldenCase {
  id: string;
  skill: Skill;
  sample: GoldenSample;
}

export function goldenCases(skills: Skill[]): GoldenCase[] {
  return skills.flatMap((skill) =>
    skill.samples.map((sample, index) => ({ id: `${skill.name}#${index + 1}`, skill, sample })),
  );
}

/** Runs the samples whose code may run. */
export function runGoldenStage(cases: GoldenCase[], context: TrialContext): Promise<Trial[]> {
  const runnable = cases.filter((one) => !obstacleTo(one, context));
  return mapPooled(runnable, OFFLINE_CONCURRENCY, async (one) => {
    const result = await runSample(one, context).catch(errorResult);
    const place = result.status === 'pass' ? undefined : placeOf(one.sample.field, context.config);
    return { case: one.id, stage: 'golden', ...result, place };
  });
}

/** The skills with code or samples that the stage does not fully exercise, and the config line that would. */
export function findUnexercised(skills: Skill[], context: TrialContext): Unexercised {
  const blocked = new Set<string>();
  const entries = skills.flatMap((skill): Unexercised['skills'] => {
    const { name, server } = skill;
    if (server) return [];
    if (skill.samples.length === 0) return context.code.has(skill) ? [{ name, reason: 'no samples' }] : [];
    const found = goldenCases([skill])
      .map((one) => obstacleTo(one, context))
      .find(Boolean);
    if (found?.reason === 'not allowed') blocked.add(found.skill.name);
    return found ? [{ name, reason: found.reason }] : [];
  });
  // By name, since a risk level or a group would allow more than was asked for.
  const words = [...context.config.execute.map((field) => field.text()), ...blocked];
  const quoted = words.map((word) => (/^[A-Za-z_][\w.-]*$/.test(word) ? word : JSON.stringify(word)));
  return { skills: entries, allowWith: blocked.size > 0 ? `execute: [${quoted.join(', ')}]` : undefined };
}

function obstacleTo(
  { skill, sample }: GoldenCase,
  { code }: TrialContext,
): { skill: Skill; reason: Unexercised['skills'][number]['reason'] } | undefined {
  for (const needed of [skill, ...sample.before.map((call) => call.skill)]) {
    const reason = code.has(needed) ? code.obstacle(needed) : 'no code';
    if (reason) return { skill: needed, reason };
  }
  return undefined;
}

async function runSample(
  { id, skill, sample }: GoldenCase,
  { code, audit }: TrialContext,
): Promise<TrialResult> {
  const workspace = code.workspace();
  const log: CallContext[] = [];
  const perform = async (target: Skill, args: JsonObject): Promise<Outcome> => {
    const tools = Toolset.of([target]);
    const call: Call = validateCall({ name: target.name, arguments: JSON.stringify(args) }, tools, 0);
    log.push({ call, time: Date.now(), tools });
    return call.error
      ? { error: call.error }
      : Object.assign(call, await code.run(target, args, workspace), { source: 'real' });
  };
  try {
    for (const step of sample.before) {
      const { error } = await perform(step.skill, step.arguments);
      if (!error) continue;
      const message = `"before" failed in ${step.skill.name}, with ${error.code}: ${error.message}`;
      return { status: 'fail', findings: [{ kind: 'wrong-result', message, skill: step.skill.name }] };
    }
    const findings = checkSample(skill, sample, await perform(skill, sample.arguments));
    return { status: findings.length > 0 ? 'fail' : 'pass', findings };
  } catch (error) {
    return brokenCodeResult(error, 'wrong-result', skill.name);
  } finally {
    audit.add({ stage: 'golden', id, isMeantToWork: !sample.fails }, log);
    await workspace.dispose();
  }
}
