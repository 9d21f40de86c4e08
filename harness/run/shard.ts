import type { Host } from '../base/host.ts';
import { InputError } from '../base/input-error.ts';
import { sampleBaselineAlone } from '../compare/compare.ts';
import type { Project } from '../project/project.ts';
import { countErrors } from '../record/metrics.ts';
import { RUN_FORMAT, type Run } from '../record/run.ts';
import { needsModel } from '../stage/stages.ts';
import type { Case } from '../suite/case.ts';
import type { RunSettings } from './run.ts';
import { reportedJobs, runStages } from './run-stages.ts';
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
  const stages = scope.stages.filter(({ name }) => needsModel(name));
  return runStages(project, { ...scope, stages, cases }, options, host, async (done) => {
    const { runner, changes } = done;
    if (!runner)
      throw new InputError('--shard collects samples from a model', 'Set "model", and leave its stage in.');
    const ofBaseline = changes ? await sampleBaselineAlone(reportedJobs(done), changes, project, runner) : [];
    const trials = [...done.trials, ...ofBaseline.filter(({ status }) => status === 'error')];
    return {
      format: RUN_FORMAT,
      shard,
      cases: { total: project.cases.length, selected: cases.length },
      errored: countErrors(trials),
      usage: runner.recorders.meter.usage,
      trials,
    };
  });
}

/** Cases that open alike share a request, so they stay together, or two shards would record rival replies to it. */
function shareOf(cases: Case[], { index, of }: Shard): Case[] {
  const openingOf = ({ turns }: Case): string | undefined => turns[0]?.user;
  const openings = [...new Set(cases.map(openingOf))];
  const own = new Set(openings.filter((_opening, at) => at % of === index - 1));
  return cases.filter((testCase) => own.has(openingOf(testCase)));
}
