import { isObject, type JsonObject } from '../base/json.ts';
import type { Finding } from '../check/finding.ts';
import { Toolset } from '../model/toolset.ts';
import { isHttp, isRemote } from '../skill/implementation.ts';
import type { Outcome } from '../skill/outcome.ts';
import type { Skill } from '../skill/skill.ts';
import { FailureCollector } from './failure-collector.ts';
import { invalidValues, untestedParameters, validValues } from './generate.ts';
import {
  checkAgentAccepts,
  checkAgentRejects,
  checkRefusal,
  checkRun,
  checkValidator,
} from './properties.ts';
import { canBeSent } from './url-limits.ts';

/** The parts of a skill that may really run. */
export interface FuzzTarget {
  run?(args: JsonObject): Promise<Outcome>;
  validate?(args: JsonObject): Promise<Outcome>;
}

interface FuzzResult {
  valid: number;
  invalid: number;
  /** Calls to the skill's code, endpoint or validator, shrinking included. */
  calls: number;
  /** Calls to its code that gave a result rather than an error. */
  results: number;
  failures: Finding[];
  /** What no value could be generated for. */
  untested?: string;
}

/** Local code gets this many times `runs` valid values, since calls to it are cheap. */
const LOCAL_FACTOR = 3;

export async function fuzzSkill(
  skill: Skill,
  { run, validate }: FuzzTarget,
  sampling: { runs: number; seed: number },
): Promise<FuzzResult> {
  const { parameters, samples } = skill;
  const bases = samples.filter(({ fails }) => !fails).map((sample) => sample.arguments);
  const runs = sampling.runs * (run && !isRemote(skill) ? LOCAL_FACTOR : 1);
  const valid = validValues(parameters, { ...sampling, runs, bases }).filter(isObject);
  const invalid = invalidValues(parameters, valid, sampling.runs);
  const collector = new FailureCollector(skill);
  const tools = Toolset.of([skill]);
  await collector.tryValid(valid, (args) => checkAgentAccepts(skill, tools, args));
  await collector.tryInvalid(invalid, (miss) => checkAgentRejects(skill, tools, miss));

  let calls = 0;
  const counted = (call: (args: JsonObject) => Promise<Outcome>, args: unknown): Promise<Outcome> => {
    calls++;
    return call(args as JsonObject);
  };
  // A default can make up for a missing value before the skill sees it.
  const stillInvalid = (run || validate ? invalid : []).filter(
    ({ value }) => isObject(value) && !parameters.accepts(parameters.withDefaults(value)),
  );
  if (validate) {
    await collector.tryValid(valid, async (args) => checkValidator(await counted(validate, args)));
    await collector.tryInvalid(stillInvalid, async (miss) =>
      checkValidator(await counted(validate, miss.value), miss),
    );
  }
  let results = 0;
  if (run) {
    await collector.tryValid(valid, async (args) => {
      if (!canBeSent(skill, args)) return undefined;
      const outcome = await counted(run, args);
      results += Number(!outcome.error);
      return checkRun(skill, outcome);
    });
  }
  if (run && isRemote(skill)) {
    const sendable = stillInvalid.filter((miss) => canBeSent(skill, miss.value as JsonObject, miss));
    await collector.tryInvalid(sendable, async (miss) =>
      checkRefusal(skill, miss, await counted(run, miss.value)),
    );
  }

  const { failures } = collector;
  const untested = untestedIn(skill, valid, run !== undefined && results === 0);
  return { valid: valid.length, invalid: invalid.length, calls, results, failures, untested };
}

function untestedIn(skill: Skill, valid: JsonObject[], gaveOnlyErrors: boolean): string | undefined {
  if (valid.length === 0) return 'no valid arguments could be generated';
  const lacking = untestedParameters(skill.parameters, valid);
  if (lacking.length > 0) return `no valid value could be generated for ${lacking.join(', ')}`;
  // A mistyped address refuses everything, which would otherwise pass for good validation.
  return gaveOnlyErrors && isHttp(skill) ? 'the endpoint gave no result for any valid arguments' : undefined;
}
