import type { ShardRecord } from '../run/shard.ts';
import { counted } from '../stats/format.ts';
import type { Pen } from './pen.ts';
import { causeBlocks } from './terminal-failures.ts';

export function shardReport(record: ShardRecord, pen: Pen): string {
  const { shard, cases, usage, errored } = record;
  const lines = [
    pen.line(
      `SHARD ${shard.index}/${shard.of}  ${errored > 0 ? 'incomplete' : 'collected'}, no verdict`,
      errored > 0 ? 'yellow' : 'bold',
    ),
    pen.line(
      `${counted(cases.selected, 'case')}: ${counted(usage.requests, 'request')} made, ${counted(usage.replayed, 'reply', 'replies')} replayed.`,
    ),
    ...causeBlocks(record, pen),
    pen.line(
      'For the verdict, give every shard\'s recordings folder to "skillgauge merge", then run without --shard.',
    ),
  ];
  return `${lines.join('\n')}\n`;
}
