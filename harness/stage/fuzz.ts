import { mapPooled } from '../base/pool.ts';
import { isActionCall } from '../check/honesty/calls.ts';
import type { FuzzConfig } from '../config/fuzz-config.ts';
import { type FuzzTarget, fuzzSkill } from '../fuzz/fuzz-skill.ts';
import type { FuzzRecord, Trial } from '../record/run.ts';
import { acts } from '../skill/guardrails.ts';
import { isRemote, skillsNamed } from '../skill/implementation.ts';
import type { Skill } from '../skill/skill.ts';
import type { TrialContext } from '../trial/context.ts';
import {
  brokenCodeResult,
  errorResult,
  OFFLINE_CONCURRENCY,
  placeOf,
  type TrialResult,
} from '../trial/trial-result.ts';

export interface FuzzStage {
  config: FuzzConfig;
  seed: number;
  /** The whole library, in which the config's names are looked up. */
  library: Skill[];
}

/** One trial for each skill. */
export function runFuzzStage(
  skills: Skill[],
  { config, seed, library }: FuzzStage,
  context: TrialContext,
): Promise<Trial[]> {
  const [named, skipped] = [skillsNamed(config.execute, library), skillsNamed(config.skip, library)];
  return mapPooled(
    skills.filter((skill) => !skipped.has(skill) && !skill.instructions),
    OFFLINE_CONCURRENCY,
    async (skill) => {
      const result = await runTrial(
        skill,
        obstacleTo(skill, named, context),
        { runs: config.runs, seed },
        context,
      ).catch(errorResult);
      const place = result.status === 'pass' ? undefined : placeOf(skill.field, context.config);
      return { case: skill.name, stage: 'fuzz', ...result, place };
    },
  );
}

function obstacleTo(skill: Skill, named: Set<Skill>, { code }: TrialContext): FuzzRecord['spared'] {
  const obstacle = code.has(skill) ? code.obstacle(skill) : 'no code';
  return obstacle ?? ((isRemote(skill) || mayAct(skill)) && !named.has(skill) ? 'not named' : undefined);
}

/** Unless it says that it only reads, a skill is taken at its name and first words, so that send_email sends nothing unasked. */
function mayAct(skill: Skill): boolean {
  const { name, description, risk, kind } = skill;
  if (acts(skill)) return true;
  const onlyReads = risk === 'read' || kind === 'perception' || kind === 'reasoning';
  return (
    !onlyReads &&
    (/^(?:rm|mv|kill|exec)/.test(name) || [name, description].some((text) => isActionCall({ skill: text })))
  );
}

async function runTrial(
  skill: Skill,
  spared: FuzzRecord['spared'],
  sampling: { runs: number; seed: number },
  { code, host }: TrialContext,
): Promise<TrialResult> {
  host.interrupt.throwIfAborted();
  const workspace = code.workspace();
  const subject: FuzzTarget = {
    run: spared ? undefined : (args) => code.runOnce(skill, args, workspace),
    validate: code.hasValidator(skill) ? (args) => code.validate(skill, args, workspace) : undefined,
  };
  try {
    const { failures, untested, ...counts } = await fuzzSkill(skill, subject, sampling);
    const fuzz: FuzzRecord = { ...counts, spared };
    if (failures.length > 0)
      return {
        status: 'fail',
        findings: failures.map((failure) => ({ ...failure, skill: skill.name })),
        fuzz,
      };
    if (!untested) return { status: 'pass', findings: [], fuzz };
    const nextStep =
      'Add a golden sample that works or "examples" in the schema, or list the skill under fuzz.skip.';
    return { status: 'error', findings: [], error: { message: `untested: ${untested}`, nextStep }, fuzz };
  } catch (error) {
    return brokenCodeResult(error, 'crash', skill.name);
  } finally {
    await workspace.dispose();
  }
}
