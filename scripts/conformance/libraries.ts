import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { withCliProject } from '../cli-project.ts';
import type { Check } from './check.ts';
import { jsonFilesIn, readJson } from './data.ts';

/** Lints each library through the CLI, and counts the skills that come out with a name and a description. */
async function countLoaded(libraries: string[]): Promise<number> {
  let count = 0;
  for (const path of libraries) {
    const { record } = await withCliProject({ 'skillgauge.yaml': { skills: [path] } }, (cli) =>
      cli(['lint']),
    );
    count += record.skills.filter(({ name, description }) => name && /\p{L}{2}/u.test(description)).length;
  }
  return count;
}

export const skillMdFiles: Check = {
  name: 'SKILL.md files load',
  async run(data) {
    const files = globSync('*/*/SKILL.md', { cwd: join(data, 'skills') });
    // Names repeat between groups.
    const groups = [...new Set(files.map((file) => join(data, 'skills', file.split('/')[0] as string)))];
    const loaded = await countLoaded(groups);
    return {
      figure: `${loaded} of ${files.length}, in ${groups.length} groups`,
      holds: loaded > 0 && loaded === files.length,
    };
  },
};

export const mcpTools: Check = {
  name: 'MCP tools load',
  async run(data) {
    const lists = jsonFilesIn(join(data, 'mcp'));
    const total = lists.flatMap((file) => readJson<{ tools: unknown[] }>(file).tools).length;
    const loaded = await countLoaded(lists);
    return { figure: `${loaded} of ${total}`, holds: loaded > 0 && loaded === total };
  },
};
