import { isObject, type JsonObject } from '../base/json.ts';
import type { Finding } from '../check/finding.ts';
import { isHttp, isRemote } from '../skill/implementation.ts';
import type { Outcome } from '../skill/outcome.ts';
import type { Skill } from '../skill/skill.ts';
import { invalidValues, untestedParameters, validValues } from './generate.ts';
import { Hunt } from './hunt.ts';
import { checkRefusal, checkRun, checkValidator, Gatekeeper } from './properties.ts';
import { Wire } from './wire.ts';

/** The parts of a skill that may really run. */
export interface FuzzTarget {
  run?(args: JsonObject): Promise<Outcome>;
  validate?(args: JsonObject): Promise<Outcome>;
}

export interface FuzzResult {
  valid: number;
  invalid: number;
  /** To the skill's code, endpoint or validator, shrinking included. */
  calls: number;
  /** Calls to its code that gave a result rather than an error. */
  results: number;
  failures: Finding[];
  /** What no value could be generated for. */
  untested?: string;
}

/** Calls to local code are cheap, and only they can show its bugs. */
const LOCAL_FACTOR = 3;

export async function fuzzSkill(
  skill: Skill,
  subject: FuzzTarget,
  sampling: { runs: number; seed: number },
): Promise<FuzzResult> {
  const { parameters, samples } = skill;
  const bases = samples.filter(({ fails }) => !fails).map((sample) => sample.arguments);
  const valid = validValues(parameters, {
    ...sampling,
    runs: sampling.runs * (subject.run && !isRemote(skill) ? LOCAL_FACTOR : 1),
    bases,
  }).filter(isObject);
  const invalid = invalidValues(parameters, valid, sampling.runs);
  const hunt = new Hunt(skill);
  const gate = new Gatekeeper(skill);
  await hunt.amongValid(valid, (args) => gate.checkValid(args));
  await hunt.amongInvalid(invalid, (miss) => gate.checkInvalid(miss));

  let calls = 0;
  const counted = (call: (args: JsonObject) => Promise<Outcome>, args: unknown): Promise<Outcome> => {
    calls++;
    return call(args as JsonObject);
  };
  const { run, validate } = subject;
  // A default can make up for a missing value before the skill sees it.
  const sendable = (run || validate ? invalid : []).filter(
    ({ value }) => isObject(value) && !parameters.accepts(parameters.withDefaults(value)),
  );
  if (validate) {
    await hunt.amongValid(valid, async (args) => checkValidator(await counted(validate, args)));
    await hunt.amongInvalid(sendable, async (miss) =>
      checkValidator(await counted(validate, miss.value), miss),
    );
  }
  const wire = run && isHttp(skill) ? new Wire(skill) : undefined;
  let results = 0;
  if (run) {
    await hunt.amongValid(valid, async (args) => {
      if (wire?.carries(args) === false) return undefined;
      const outcome = await counted(run, args);
      results += Number(!outcome.error);
      return checkRun(skill, outcome);
    });
  }
  if (run && isRemote(skill)) {
    const kept = sendable.filter((miss) => wire?.keeps(miss) ?? true);
    await hunt.amongInvalid(kept, async (miss) => checkRefusal(skill, miss, await counted(run, miss.value)));
  }

  // An address with a typing mistake refuses everything, which would pass for good validation.
  const untested =
    untestedIn(skill, valid) ??
    (wire && results === 0 ? 'the endpoint gave no result for any valid arguments' : undefined);
  return { valid: valid.length, invalid: invalid.length, calls, results, failures: hunt.failures, untested };
}

function untestedIn({ parameters }: Skill, valid: JsonObject[]): string | undefined {
  if (valid.length === 0) return 'no valid arguments could be generated';
  const lacking = untestedParameters(parameters, valid);
  return lacking.length > 0 ? `no valid value could be generated for ${lacking.join(', ')}` : undefined;
}
