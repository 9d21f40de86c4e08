import type { JsonObject } from '../base/json.ts';
import type { Finding } from '../check/finding.ts';
import type { Skill } from '../skill/skill.ts';
import type { NearMiss } from './near-misses.ts';
import type { Violation } from './properties.ts';
import { shrink } from './shrink.ts';

const MAX_FAILURES = 3;
const SHRINK_TRIES = 300;
// Each try at shrinking a hang may take the skill's whole timeout.
const HANG_SHRINK_TRIES = 3;

type Check<Value> = (value: Value) => Violation | Promise<Violation>;

/** Collects a skill's distinct failures, each with the simplest arguments that cause it. */
export class FailureCollector {
  readonly failures: Finding[] = [];
  private readonly seen = new Set<string>();

  constructor(private readonly skill: Skill) {}

  async tryValid(values: JsonObject[], check: Check<JsonObject>): Promise<void> {
    for (const args of distinct(values, (value) => value)) {
      if (this.isDone) return;
      const first = await check(args);
      // A busy machine can make one call late.
      let violation = first?.kind === 'hang' ? await check(args) : first;
      if (!violation || !this.isNew(signatureOf(violation))) continue;
      const signature = signatureOf(violation);
      const stillFails = async (simpler: unknown): Promise<boolean> => {
        const again = await check(simpler as JsonObject);
        const isSame = again !== undefined && signatureOf(again) === signature;
        if (isSame) violation = again;
        return isSame;
      };
      const tries = violation.kind === 'hang' ? HANG_SHRINK_TRIES : SHRINK_TRIES;
      const simplest = await shrink(args, (value) => this.skill.parameters.accepts(value), stillFails, tries);
      this.failures.push({ ...violation, arguments: simplest });
    }
  }

  /** The first near misses are made from the simplest valid value, so they need no shrinking. */
  async tryInvalid(misses: NearMiss[], check: Check<NearMiss>): Promise<void> {
    for (const miss of distinct(misses, ({ value }) => value)) {
      if (this.isDone) return;
      const violation = await check(miss);
      if (violation && this.isNew(`${violation.kind} ${miss.path[0]}`))
        this.failures.push({ ...violation, arguments: miss.value, isInvalid: true });
    }
  }

  private get isDone(): boolean {
    return this.failures.length >= MAX_FAILURES || this.failures.some(({ kind }) => kind === 'hang');
  }

  private isNew(signature: string): boolean {
    return this.seen.size < this.seen.add(signature).size;
  }
}

/** The start of the message without the values that it quotes, which tells one bug from another. */
function signatureOf({ kind, message }: NonNullable<Violation>): string {
  const [start = ''] = message.replace(/\d+/g, '0').split(/["'`/]|, not |(?<=[a-z] [a-z]+): /);
  return `${kind} ${start.split(' ').slice(0, 6).join(' ')}`;
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => unknown): Iterable<Item> {
  return new Map(items.map((item) => [JSON.stringify(keyOf(item)), item])).values();
}
