import { type ComparisonDecision, decide } from '../harness/compare/decide.ts';
import type { TrialSubject } from '../harness/compare/flip.ts';
import type { SampleRequest } from '../harness/compare/runner.ts';
import type { Trial } from '../harness/record/run.ts';

/** A simulated model: each case's chance of being routed right, on each side. Every skill has been edited. */
interface World {
  skills: number;
  before: number[];
  after: number[];
  /** The edit that does the damage, and the skill that suffers. */
  culprit: number;
  victim?: number;
  /** Whether failed requests go to the culprit, which gives it away. */
  steals: boolean;
}

type Random = () => number;
export type Scenario = (random: Random) => World;

export interface Outcome {
  /** Shares of the comparisons. `blamed` is of those with an alarm that named the culprit and nothing else. */
  alarms: number;
  blamed: number;
  meanCalls: number;
  mostCalls: number;
}

const SKILLS = 30;

/** 75% of cases are right 99% of the time, 18% are right 70% of it, and 7% are right 5% of it. */
function usual(random: Random, cases = 300, skills = SKILLS): World {
  const before = Array.from({ length: cases }, () => {
    const lot = random();
    return lot < 0.75 ? 0.99 : lot < 0.93 ? 0.7 : 0.05;
  });
  return { skills, before, after: [...before], culprit: Math.floor(random() * skills), steals: true };
}

function shuffled(random: Random, items: number[]): number[] {
  return items
    .map((item) => ({ item, lot: random() }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ item }) => item);
}

/** An edit brings `count` working cases of one skill down to `rate`. */
function breaking(count: number, rate: number, cases = 300, steals = true): Scenario {
  return (random) => {
    const world = usual(random, cases);
    const victim = Math.floor(random() * SKILLS);
    const working = [...world.before.keys()].filter(
      (at) => at % SKILLS === victim && world.before[at] !== 0.05,
    );
    for (const at of shuffled(random, working).slice(0, count)) world.after[at] = rate;
    return { ...world, victim, steals };
  };
}

function reshuffling(random: Random): World {
  const world = usual(random);
  const before = world.before.map((rate) => Number(random() < rate));
  const some = (rate: number): number[] =>
    shuffled(
      random,
      [...before.keys()].filter((at) => before[at] === rate),
    ).slice(0, 2);
  const flipped = [...some(0), ...some(1)];
  return { ...world, before, after: before.map((rate, at) => (flipped.includes(at) ? 1 - rate : rate)) };
}

function mapped(change: (rate: number) => [before: number, after: number]): Scenario {
  return (random) => {
    const world = usual(random);
    const pairs = world.before.map(change);
    return { ...world, before: pairs.map(([rate]) => rate), after: pairs.map(([, rate]) => rate) };
  };
}

export const HARMLESS: Record<string, Scenario> = {
  'nothing changes': usual,
  'nothing changes, 30 cases': (random) => usual(random, 30),
  'nothing changes, 30 cases of 3 skills': (random) => usual(random, 30, 3),
  'nothing changes, 3,000 cases': (random) => usual(random, 3000),
  'every case is a coin flip': mapped(() => [0.5, 0.5]),
  'a deterministic model reshuffles two cases each way': reshuffling,
  'one case breaks': breaking(1, 0.05),
};

export const HARMFUL: Record<string, Scenario> = {
  '4 cases of one skill break': breaking(4, 0.05),
  'the same, with no thief to point at the edit': breaking(4, 0.05, 300, false),
  'the same, among 3,000 cases': breaking(4, 0.05, 3000),
  '2 cases of one skill break': breaking(2, 0.05),
  "all of one skill's cases fall to 50%": breaking(10, 0.5),
  'every case is 10% worse': mapped((rate) => [rate, 0.9 * rate]),
};

/** Mulberry32. */
function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Runs the product's comparison on simulated trials, and counts each trial as one call. */
async function compareIn(world: World, random: Random): Promise<ComparisonDecision & { calls: number }> {
  const subjects = world.before.map(
    (_rate, at): TrialSubject => ({
      case: String(at),
      stage: 'model',
      groups: [String(at % world.skills)],
      critical: false,
    }),
  );
  const culprit = String(world.culprit);
  let calls = 0;
  const sample = (requests: SampleRequest[], rates: number[]): Trial[] =>
    requests.map(({ subject }) => {
      calls++;
      const at = Number(subject.case);
      const routed = random() < (rates[at] as number);
      const isStolen = world.steals && rates[at] !== world.before[at];
      const skill = routed ? subject.groups[0] : isStolen ? culprit : Math.floor(random() * world.skills);
      const rows = [{ call: { skill: String(skill), arguments: {}, reply: 0 } }];
      const status = routed ? 'pass' : 'fail';
      return {
        case: subject.case,
        stage: 'model',
        status,
        routed,
        findings: [],
        turns: [{ user: '', rows }],
      };
    });
  const firstPass = subjects.map((subject) => ({
    subject,
    before: sample([{ subject, sample: 0 }], world.before),
    after: sample([{ subject, sample: 0 }], world.after),
  }));
  const decision = await decide(
    firstPass,
    { minCases: 2 },
    {
      edits: Array.from({ length: world.skills }, (_item, skill) => String(skill)),
      before: async (requests) => sample(requests, world.before),
      after: async (requests, undone = []) =>
        sample(requests, undone.includes(culprit) ? world.before : world.after),
    },
  );
  return { ...decision, calls };
}

export async function simulate(scenario: Scenario, runs: number, seed: number): Promise<Outcome> {
  const random = seeded(seed);
  const total = { alarms: 0, blamed: 0, calls: 0, mostCalls: 0 };
  for (let run = 0; run < runs; run++) {
    const world = scenario(random);
    const { outcome, shifts, drifted, calls } = await compareIn(world, random);
    const blamed = [...new Set(shifts.flatMap((shift) => shift.blamed))];
    total.alarms += Number(outcome === 'worse' || outcome === 'mixed' || drifted.length > 0);
    total.blamed += Number(blamed.join() === String(world.culprit));
    total.calls += calls;
    total.mostCalls = Math.max(total.mostCalls, calls);
  }
  return {
    alarms: total.alarms / runs,
    blamed: total.blamed / Math.max(1, total.alarms),
    meanCalls: total.calls / runs,
    mostCalls: total.mostCalls,
  };
}
