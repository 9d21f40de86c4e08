import { faultsStage } from './faults.ts';
import { fuzzStage } from './fuzz.ts';
import { goldenStage } from './golden.ts';
import { lintStage } from './lint.ts';
import { modelStage } from './model.ts';
import { scriptedStage } from './scripted.ts';
import type { Stage } from './stage.ts';
import { tokensStage } from './tokens.ts';

const DEFINITIONS = [lintStage, goldenStage, scriptedStage, fuzzStage, tokensStage, modelStage, faultsStage];

export type StageName = (typeof DEFINITIONS)[number]['name'];

/** In the order in which they run. */
export const STAGES: Stage<StageName>[] = DEFINITIONS;
export const STAGE_NAMES: StageName[] = STAGES.map(({ name }) => name);

export function needsModel(stage: string): boolean {
  return STAGES.some(({ name, needsModel }) => name === stage && needsModel);
}
