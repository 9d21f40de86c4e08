import { counted } from '../../base/format.ts';
import type { ShardRecord } from '../../run/shard.ts';
import type { Layout } from '../layout.ts';
import { causeBlocks } from '../sections/errors.ts';

export function shardReport(record: ShardRecord, layout: Layout): string {
  const { shard, cases, usage, errored } = record;
  const lines = [
    layout.line(
      `SHARD ${shard.index}/${shard.of}  ${errored > 0 ? 'incomplete' : 'collected'}, no verdict`,
      errored > 0 ? 'yellow' : 'bold',
    ),
    layout.line(
      `${counted(cases.selected, 'case')}: ${counted(usage.requests, 'request')} made, ${counted(usage.replayed, 'reply', 'replies')} replayed.`,
    ),
    ...causeBlocks(record, layout),
    layout.line(
      'For the verdict, give every shard\'s recordings folder to "skillgauge merge", then run without --shard.',
    ),
  ];
  return `${lines.join('\n')}\n`;
}
