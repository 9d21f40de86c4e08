import { join } from 'node:path';
import { withCliProject } from '../cli-project.ts';
import type { Check } from './check.ts';
import { readJson } from './data.ts';

/** gpt-4o on the airline tasks. */
const PUBLISHED = '0.420, 0.273, 0.220, 0.200';

/** A reward comes from tau-bench's own database, so each trial is scored as a transcript that states its reward. */
export const tauBenchPassK: Check = {
  name: 'pass^k on tau-bench',
  async run(dataFolder) {
    const path = join(dataFolder, 'tau-bench/gpt-4o-airline.json');
    const trials = readJson<{ task_id: number; reward: number }[]>(path);
    const user = 'What was the reward?';
    const lines = trials.map(({ task_id: id, reward }) => ({
      id,
      messages: [
        { role: 'user', content: user },
        { role: 'assistant', content: String(reward) },
      ],
    }));
    const files = {
      'suites/tasks.json': [...new Set(lines.map(({ id }) => id))].map((id) => ({
        id,
        user,
        expect: { answer: '1' },
      })),
      'log.jsonl': lines.map((line) => JSON.stringify(line)).join('\n'),
    };
    const { record } = await withCliProject(files, (cli) => cli(['score', 'log.jsonl'], [0, 1]));
    const measured = record.metrics.passK?.map(({ value }) => value.toFixed(3)).join(', ');
    return {
      figure: `pass^1 to pass^4 are ${measured} over ${record.cases.total} tasks (published: ${PUBLISHED})`,
      holds: measured === PUBLISHED,
    };
  },
};
