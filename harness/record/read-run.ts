import { existsSync } from 'node:fs';
import { Field } from '../base/files/field.ts';
import { readDocuments } from '../base/files/read-file.ts';
import { InputError } from '../base/input-error.ts';
import type { GateResult, Run, Trial } from './run.ts';
import { refuseOtherFormat } from './save.ts';
import { verdictOf } from './verdict.ts';

export const SAVE_AGAIN = 'Restore the file, or accept a new run.';
const NAME_A_RUN = 'Name a file that "skillgauge run" or "accept" wrote.';
const STATUSES: readonly GateResult['status'][] = ['pass', 'fail', 'undecided', 'left out'];

export function readRun(file: string): Run {
  if (!existsSync(file)) throw new InputError('there is no saved run here', NAME_A_RUN, { file });
  return runIn(readDocuments(file)[0] ?? Field.of(undefined, file));
}

/** What decides the colour of a report is checked; the rest is taken on trust. */
export function runIn(document: Field): Run {
  if (!document.has('trials')) document.fail('this is not the record of a run', NAME_A_RUN);
  refuseOtherFormat(document);
  for (const key of ['metrics', 'usage', 'cases']) document.at(key).object();
  for (const key of ['stages', 'skills', 'confusion']) document.at(key).list();
  for (const trial of document.at('trials').list()) readTrial(trial);
  for (const gate of document.at('gates').list())
    if (!STATUSES.some((status) => status === gate.at('status').value))
      gate.fail('this gate is damaged', NAME_A_RUN);

  const run = document.value as Run;
  // Only a count of tokens passes with no gate.
  const isUngated =
    run.gates.every(({ status }) => status === 'left out') && !(run.tokens && run.trials.length === 0);
  if (isUngated || run.verdict !== verdictOf(run.gates))
    document.at('verdict').fail('the verdict does not follow from the gates', NAME_A_RUN);
  return run;
}

/** A status that matches nothing would read as a failure, and so excuse a regression. */
export function readTrial(trial: Field): Trial {
  if (!['pass', 'fail', 'error'].includes(trial.at('status').text()))
    trial.fail('this trial is damaged', SAVE_AGAIN);
  trial.at('findings').list();
  for (const turn of trial.at('turns').oneOrMany()) for (const row of turn.at('rows').list()) row.object();
  return trial.value as Trial;
}
