import type { Host } from '../base/host.ts';
import { InputError } from '../base/input-error.ts';
import { sampleBaselineAlone } from '../compare/compare.ts';
import type { Project } from '../project/project.ts';
import { countErrors } from '../record/metrics.ts';
import { RUN_FORMAT, type Run } from '../record/run.ts';
import type { Case } from '../suite/case.ts';
import { withContext } from '../trial/context.ts';
import type { RunSettings } from './run.ts';
import { agendaOf, holdFirstPass, withSampler } from './sample-model.ts';
import { scopeOf } from './scope.ts';

/** `index` counts from 1. */
export interface Shard {
  index: number;
  of: number;
}

/** What a shard collected. It is no run: a part of the cases supports no verdict. */
export interface ShardRecord extends Pick<Run, 'format' | 'cases' | 'errored' | 'usage' | 'trials'> {
  shard: Shard;
}

/** Records the samples that a run takes of these cases before it confirms anything, on the baseline too. */
export async function collectShard(
  project: Project,
  shard: Shard,
  options: RunSettings,
  host: Host,
): Promise<ShardRecord> {
  const scope = await scopeOf(project, options, host);
  const cases = shareOf(scope.cases, shard);
  const stages = scope.stages.filter(({ name }) => name === 'model' || name === 'faults');
  return withContext(project, host, options, async (context) => {
    const agenda = agendaOf(project, { ...scope, stages, cases }, options, context);
    if (!agenda)
      throw new InputError('--shard collects samples from a model', 'Set "model", and leave its stage in.');
    return withSampler(options, context, async (sampler) => {
      const { held, trials } = await holdFirstPass(agenda, options.repeat, sampler);
      const lost = scope.changes ? await sampleBaselineAlone(held, scope.changes, project, sampler) : [];
      const all = [...trials, ...lost];
      return {
        format: RUN_FORMAT,
        shard,
        cases: { total: project.cases.length, selected: cases.length },
        errored: countErrors(all),
        usage: sampler.sampling.studio.meter.usage,
        trials: all,
      };
    });
  });
}

/** Cases that open alike share a request, so they stay together, or two shards would record rival replies to it. */
function shareOf(cases: Case[], { index, of }: Shard): Case[] {
  const openingOf = ({ turns }: Case): string | undefined => turns[0]?.user;
  const openings = [...new Set(cases.map(openingOf))];
  const own = new Set(openings.filter((_opening, at) => at % of === index - 1));
  return cases.filter((testCase) => own.has(openingOf(testCase)));
}
