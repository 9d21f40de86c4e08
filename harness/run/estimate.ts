import { uniqueBy } from '../base/lists.ts';
import { mayEndEarly } from '../check/settled.ts';
import { FIRST_SAMPLE } from '../compare/runner.ts';
import type { ModelConfig } from '../config/model-config.ts';
import { type Price, priceOf } from '../model/cost/prices.ts';
import { TokenCounter } from '../model/cost/tokens.ts';
import type { Miss } from '../model/recording/recorder-pool.ts';
import { Toolset } from '../model/toolset.ts';
import type { Estimate } from '../record/run.ts';
import { DEFAULT_TRIALS } from '../stage/fault-plan.ts';
import type { FaultsStage } from '../stage/faults.ts';
import { expectedCalls } from '../suite/case.ts';

const OUTPUT_TOKENS = 40;
/** What a call and its result add to later requests. */
const STEP_TOKENS = 100;
/** Confirmation trials for each case compared, as simulated for a model on which one case in ten flips. */
const CONFIRMATIONS = 0.6;

export interface Outlook {
  faults?: FaultsStage;
  /** Fault trials that are already planned on each side. */
  plannedFaults: number;
  /** There is a baseline, and it differs. */
  isCompared: boolean;
}

/** What the missed trials would take, with the faults and confirmations that can only be planned after them. */
export async function estimate(
  allMisses: Miss[],
  { faults, plannedFaults, isCompared }: Outlook,
): Promise<Estimate> {
  // Two sides that send the same request pay once.
  const misses = uniqueBy(allMisses, ({ key, job }) =>
    JSON.stringify([key ?? [job.testCase.id, job.sample], job.fault]),
  );
  const firstTrials = misses.filter(({ job }) => job.stage === 'model' && job.sample < FIRST_SAMPLE.confirm);
  const unknownCases = [...new Map(firstTrials.map(({ job }) => [job.testCase.id, job.testCase])).values()];

  const parts = { model: 0, faults: 0, confirmation: 0 };
  const total = { requests: 0, input: 0, cost: 0 };
  const counter = await TokenCounter.load(misses[0]?.context.config.model?.name);
  const prices = new Map<ModelConfig, Price | undefined>();
  for (const miss of misses) {
    const { job, context } = miss;
    const model = context.config.model as ModelConfig;
    if (!prices.has(model)) prices.set(model, await priceOf(model, context.host.env));
    const [requests, input] = [requestsLeft(miss), await sizeOf(miss, counter)];
    // Only the first step of a confirmation is tried here, which is about half of it.
    if (job.sample >= FIRST_SAMPLE.confirm) parts.confirmation += 2 * requests;
    else parts[job.stage] += requests;
    total.requests += requests;
    total.input += requests * input;
    total.cost += requests * (prices.get(model)?.({ input, output: OUTPUT_TOKENS }) ?? Number.NaN);
  }

  if (faults) {
    const { trials = DEFAULT_TRIALS, kinds } = faults.config;
    const possible = unknownCases.flatMap(expectedCalls).length * kinds.length;
    parts.faults += Math.max(0, Math.min(possible, trials - plannedFaults)) * (isCompared ? 2 : 1);
  }
  if (isCompared && firstTrials.length > 0)
    parts.confirmation += Math.ceil((CONFIRMATIONS * unknownCases.length * parts.model) / firstTrials.length);

  const requests = parts.model + parts.faults + parts.confirmation;
  const scale = requests / Math.max(1, total.requests);
  return {
    requests,
    parts,
    inputTokens: Math.round(total.input * scale),
    outputTokens: requests * OUTPUT_TOKENS,
    cost: Number.isNaN(total.cost) ? null : total.cost * scale,
  };
}

/** If the model makes the expected calls one by one. A fault trial replays the steps before its failure. */
function requestsLeft({ job: { stage, testCase }, context, replies }: Miss): number {
  if (stage === 'faults') return 1;
  const calls = expectedCalls(testCase).length;
  const endsEarly = calls > 0 && !context.config.agent.finish && mayEndEarly(testCase);
  return Math.max(1, calls + testCase.turns.length - Number(endsEarly) - replies);
}

async function sizeOf(miss: Miss, counter: TokenCounter): Promise<number> {
  const { testCase } = miss.job;
  const { router, config } = miss.context;
  const said = testCase.turns.map(({ user }) => user);
  const tools = Toolset.of((await router.conversation(testCase)(said[0] ?? '')).skills);
  const text = [testCase.system ?? config.agent.system, ...said].join('\n');
  const meanSteps = miss.replies + (requestsLeft(miss) - 1) / 2;
  return Math.round(
    counter.ofRequest({ messages: [{ role: 'user', text }], tools }) + meanSteps * STEP_TOKENS,
  );
}
