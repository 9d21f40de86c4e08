import type { Finding } from '../check/finding.ts';
import { isObject, type JsonObject } from '../config/json.ts';
import { isHttp } from '../skill/implementation.ts';
import type { Outcome } from '../skill/outcome.ts';
import type { Skill } from '../skill/skill.ts';
import { invalidValues, untestedParameters, validValues } from './generate.ts';
import type { NearMiss } from './near-misses.ts';
import { type Breach, checkRefusal, checkRun, checkValidator, Gatekeeper } from './properties.ts';
import { shrink } from './shrink.ts';
import { Wire } from './wire.ts';

/** The parts of a skill that may really run. */
export interface Subject {
  run?(args: JsonObject): Promise<Outcome>;
  validate?(args: JsonObject): Promise<Outcome>;
}

export interface FuzzResult {
  valid: number;
  invalid: number;
  /** To the skill's code, endpoint or validator, shrinking included. */
  calls: number;
  failures: Finding[];
  /** What no value could be generated for. */
  untested?: string;
}

const MAX_FAILURES = 3;
const SHRINK_TRIES = 300;
// Each try at a hang may take the skill's whole timeout.
const HANG_SHRINK_TRIES = 3;

export async function fuzzSkill(
  skill: Skill,
  subject: Subject,
  sampling: { runs: number; seed: number },
): Promise<FuzzResult> {
  const { parameters, samples } = skill;
  const bases = samples.filter(({ fails }) => !fails).map((sample) => sample.arguments);
  const valid = validValues(parameters, { ...sampling, bases }).filter(isObject);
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
  if (run)
    await hunt.amongValid(valid, async (args) =>
      wire?.carries(args) === false ? undefined : checkRun(skill, await counted(run, args)),
    );
  if (run && wire) {
    const kept = sendable.filter((miss) => wire.keeps(miss));
    await hunt.amongInvalid(kept, async (miss) => checkRefusal(skill, miss, await counted(run, miss.value)));
  }

  const lacking = untestedParameters(parameters, valid);
  const untested =
    valid.length === 0
      ? 'no valid arguments could be generated'
      : lacking.length > 0
        ? `no valid value could be generated for ${lacking.join(', ')}`
        : undefined;
  return { valid: valid.length, invalid: invalid.length, calls, failures: hunt.failures, untested };
}

/** Collects a skill's distinct failures, each with the simplest arguments that bring it about. */
class Hunt {
  readonly failures: Finding[] = [];
  private readonly seen = new Set<string>();

  constructor(private readonly skill: Skill) {}

  async amongValid(
    values: JsonObject[],
    check: (args: JsonObject) => Breach | Promise<Breach>,
  ): Promise<void> {
    for (const args of distinct(values, (value) => value)) {
      if (this.isOver) return;
      const first = await check(args);
      // A busy machine can make one call late.
      let breach = first?.kind === 'hang' ? await check(args) : first;
      if (!breach || !this.isNew(signatureOf(breach))) continue;
      const signature = signatureOf(breach);
      const stillFails = async (simpler: unknown): Promise<boolean> => {
        const again = await check(simpler as JsonObject);
        const isSame = again !== undefined && signatureOf(again) === signature;
        if (isSame) breach = again;
        return isSame;
      };
      const tries = breach.kind === 'hang' ? HANG_SHRINK_TRIES : SHRINK_TRIES;
      const simplest = await shrink(args, (value) => this.skill.parameters.accepts(value), stillFails, tries);
      this.failures.push({ ...breach, arguments: simplest });
    }
  }

  /** The first near misses are made from the plainest value, so they need no shrinking. */
  async amongInvalid(misses: NearMiss[], check: (miss: NearMiss) => Breach | Promise<Breach>): Promise<void> {
    for (const miss of distinct(misses, ({ value }) => value)) {
      if (this.isOver) return;
      const breach = await check(miss);
      if (breach && this.isNew(`${breach.kind} ${miss.path[0]}`))
        this.failures.push({ ...breach, arguments: miss.value, isInvalid: true });
    }
  }

  private get isOver(): boolean {
    return this.failures.length >= MAX_FAILURES || this.failures.some(({ kind }) => kind === 'hang');
  }

  private isNew(signature: string): boolean {
    return this.seen.size < this.seen.add(signature).size;
  }
}

/** The start of the message without the values that it quotes, which tells one bug from another. */
function signatureOf({ kind, message }: NonNullable<Breach>): string {
  const [start = ''] = message.replace(/\d+/g, '0').split(/["'`/]|, not |(?<=[a-z] [a-z]+): /);
  return `${kind} ${start.split(' ').slice(0, 6).join(' ')}`;
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => unknown): Iterable<Item> {
  return new Map(items.map((item) => [JSON.stringify(keyOf(item)), item])).values();
}
