import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { withCliProject } from '../cli-project.ts';
import type { Check } from './check.ts';
import { toolETools } from './data.ts';

/** By the skill or group that each set is about. */
const TRIGGER_SETS = [
  { name: 'frontend-visual-qa', queries: 24, positives: 14, skills: 1 },
  { name: 'qa-team-skills', queries: 41, positives: 31, skills: 1 },
  { name: 'deep-review-loop', queries: 12, positives: 5, skills: 1 },
  { name: 'taskmaster', queries: 20, positives: 18, skills: 6 },
];

const TOOLE = { queries: 10_307, tools: 199 };

export const triggerSets: Check = {
  name: 'trigger sets',
  async run(dataFolder) {
    // Only names and groups decide which skill a set is about.
    const library = ['community', 'taskmaster'].flatMap((group) =>
      readdirSync(join(dataFolder, 'skills', group)).map((name) => ({ name, group, description: name })),
    );
    const files = {
      'skillgauge.yaml': { suites: join(dataFolder, 'skills/trigger-evals') },
      'skills/skills.json': library,
    };
    const { record } = await withCliProject(files, (cli) => cli(['run', '--only', 'scripted']));
    const found = TRIGGER_SETS.map(({ name }) => {
      const skills = record.skills.filter(
        (skill) => skill.cases > 0 && [skill.name, skill.group].includes(name),
      );
      return {
        name,
        queries: record.trials.filter((trial) => trial.case.startsWith(`${name}: `)).length,
        positives: Math.min(...skills.map(({ cases }) => cases)),
        skills: skills.length,
      };
    });
    return {
      figure: found
        .map(({ name, queries, positives }) => `${name} ${queries} queries, ${positives} true`)
        .join('; '),
      holds: JSON.stringify(found) === JSON.stringify(TRIGGER_SETS),
    };
  },
};

export const csvSuite: Check = {
  name: "ToolE's CSV as a suite",
  async run(dataFolder) {
    const files = {
      'skillgauge.yaml': { suites: join(dataFolder, 'toole/queries.csv') },
      'skills/tools.json': toolETools(dataFolder),
    };
    const { record } = await withCliProject(files, (cli) => cli(['run', '--only', 'scripted']));
    const expected = record.skills.filter(({ cases }) => cases > 0);
    const calls = expected.reduce((sum, { cases }) => sum + cases, 0);
    return {
      figure: `${record.cases.total} cases expect ${calls} calls to ${expected.length} tools`,
      holds:
        record.cases.total === TOOLE.queries && calls === TOOLE.queries && expected.length === TOOLE.tools,
    };
  },
};
