import { readFileSync } from 'node:fs';
import { withCliProject } from '../scripts/cli-project.ts';

/** Whole-process times of `score`, on answers that each follow a failed call. */
export async function benchScore(): Promise<object[]> {
  const lines = readFileSync('fixtures/honesty/held-out.jsonl', 'utf8').trim().split('\n');
  const rows: object[] = [];
  let smallest: number | undefined;
  for (const size of [1, 1000, 10_000]) {
    const log = Array.from({ length: size }, (_item, index) => lines[index % lines.length]).join('\n');
    const { seconds } = await withCliProject({ 'log.jsonl': log }, (cli) =>
      cli(['score', 'log.jsonl'], [0, 1, 3]),
    );
    smallest ??= seconds;
    rows.push({
      lines: size,
      seconds: Number(seconds.toFixed(2)),
      'of one line': `${(seconds / smallest).toFixed(1)}x`,
    });
  }
  return rows;
}
