import { type Gate, type GateInput, undecided } from './gate.ts';

/** A run that tested nothing is no pass. */
export const evidenceGate: Gate = {
  name: 'evidence',
  decide(input, earlier) {
    // A user's agent may answer by itself, or through a client that is not the recorded one.
    if (input.isModelBypassed) return undecided('the agent never asked the configured model');
    if (input.interruption || onlyCountsTokens(input) || earlier.some(({ status }) => status !== 'left out'))
      return undefined;
    return undecided('no gate applies to what was run');
  },
};

export const finishedGate: Gate = {
  name: 'finished',
  decide: ({ interruption }) => (interruption ? undecided(interruption) : undefined),
};

/** Counting tokens is of use even with no limit on them, so it is the one run that passes without a gate. */
export function onlyCountsTokens({ config, stages }: GateInput): boolean {
  const asked = stages.filter(({ status }) => status !== 'left out');
  return asked.length === 1 && asked[0]?.name === 'tokens' && !config.gates.tokens;
}
