import { TrialError } from '../base/trial-error.ts';
import type { UsageMeter } from '../model/cost/usage.ts';
import { type Reply, ServerFault } from '../model/model.ts';
import { type Exchange, plateausIn } from '../model/recording/cut-prompt.ts';
import type { Recorder } from '../model/recording/recorder.ts';
import { probeTools } from '../model/recording/tool-probe.ts';
import type { Trial } from '../record/run.ts';
import { type Case, needsSkills } from '../suite/case.ts';

/** A trial, and what passed between it and the model under test. */
export interface TrialExchanges {
  testCase: Case;
  trial: Trial;
  exchanges: Exchange[];
}

/** A working model may well answer fewer cases than this without a call. */
const SILENT_CASES = 6;
const PROBE_ID = '(test call)';

/** The trials that say nothing about the model, passes included, for a fault that only shows across replies. */
export async function findServerFaults(
  witnesses: TrialExchanges[],
  recorder: Recorder,
  meter: UsageMeter,
): Promise<Map<Trial, ServerFault>> {
  const found = new Map<Trial, ServerFault>();
  const blame = (exchanges: Exchange[], fault: ServerFault): void => {
    recorder.markUnusable(exchanges, fault);
    const spoilt = new Set(exchanges);
    for (const witness of witnesses)
      if (witness.exchanges.some((exchange) => spoilt.has(exchange))) found.set(witness.trial, fault);
  };
  for (const { exchanges, fault } of plateausIn(witnesses.flatMap(({ exchanges }) => exchanges)))
    blame(exchanges, fault);
  if (found.size > 0 || recorder.hasSeenCall) return found;

  const offered = witnesses.filter(({ exchanges }) => exchanges.some(offersTools));
  const exchanges = offered.flatMap((witness) => witness.exchanges.filter(offersTools));
  const leaks = exchanges.some(({ reply }) => reply.leaked);
  const silent = new Set(offered.flatMap(({ testCase }) => (needsSkills(testCase) ? testCase.id : [])));
  if (!leaks && silent.size < SILENT_CASES) return found;

  // Its key goes with a trial's, so that pruning keeps it.
  const { model, ledger } = recorder.forTrial(PROBE_ID, 0, offered[0]?.trial.recordings);
  try {
    const fault = await probeTools(model, leaks);
    if (fault) blame([...exchanges, ...ledger.exchanges], fault);
  } catch (error) {
    if (!(error instanceof TrialError)) throw error;
    if (error instanceof ServerFault) blame(exchanges, error);
    // Nothing then speaks against the server, and the replies were real.
    else
      for (const { trial } of offered.filter(({ trial }) => trial.status === 'fail'))
        trial.notes = [
          ...(trial.notes ?? []),
          `The server may be unable to call tools; a test request failed: ${error.message}`,
        ];
  }
  meter.add(ledger);
  return found;
}

function offersTools({ tools }: Exchange): boolean {
  return tools.definitions.length > 0;
}

export const SWALLOWED =
  'The model wrote something that the server did not pass on. Ollama drops a call to a tool that it was not offered.';

/** An empty reply costs a token or two, and not the length of a call. */
export function isSwallowed({ text, calls, defect, carry, parts, usage }: Reply): boolean {
  const isEmpty = text === '' && calls.length === 0 && !defect && !carry && !parts;
  return isEmpty && (usage?.output ?? 0) - (usage?.reasoning ?? 0) > 5;
}
