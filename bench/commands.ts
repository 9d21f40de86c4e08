import { withCliProject } from '../scripts/cli-project.ts';
import { withInstantModel } from './instant-model.ts';
import {
  bfclFiles,
  type Files,
  nearCopies,
  skillMdFolders,
  skillYamlFolders,
  suite,
  toolList,
  transcripts,
} from './projects.ts';
import { makeTools } from './workload.ts';

interface Row {
  /** The last is timed, and any others prepare for it. */
  commands: string[];
  input: string;
  skills: number;
  cases: number;
  files(skills: number, cases: number): Files;
  /** Added to the config. */
  settings?: object;
  exitCode?: number;
}

const LIBRARY = { skills: 200, cases: 0 };
const BOTH = { skills: 200, cases: 10_000 };
const SUITE = { skills: 0, cases: 10_000 };
// With every skill in each request, the bytes sent would grow as skills times cases. So one of the two is held, or a router picks.
const FEW = 5;
const ROUTED = { agent: { router: { type: 'search', top: FEW } }, gates: { routing: { min: 0.5 } } };

const both = (skills: number, cases: number): Files => ({ ...toolList(skills), ...suite(cases, skills) });
const few = (_skills: number, cases: number): Files => both(FEW, cases);

const ROWS: Row[] = [
  { commands: ['lint'], input: 'JSON list', ...LIBRARY, files: toolList },
  { commands: ['lint'], input: 'near copies', ...LIBRARY, files: nearCopies },
  { commands: ['lint'], input: 'skill.yaml', ...LIBRARY, files: skillYamlFolders },
  { commands: ['lint'], input: 'SKILL.md', ...LIBRARY, files: skillMdFolders },
  { commands: ['fuzz'], input: 'JSON list', ...LIBRARY, files: toolList },
  { commands: ['tokens'], input: 'JSON list', ...LIBRARY, files: toolList },
  { commands: ['tokens'], input: 'SKILL.md', ...LIBRARY, files: skillMdFolders },
  { commands: ['registry'], input: 'skill.yaml', ...LIBRARY, files: skillYamlFolders },
  { commands: ['init'], input: 'skill.yaml, drafting cases', ...LIBRARY, files: skillYamlFolders },
  { commands: ['run --only scripted'], input: 'JSON suite', ...BOTH, files: both },
  {
    commands: ['run --only scripted'],
    input: 'YAML suite',
    ...BOTH,
    files: (skills, cases) => ({ ...toolList(skills), ...suite(cases, skills, { format: 'yaml' }) }),
  },
  { commands: ['run --dry-run'], input: 'JSON suite', ...BOTH, files: both },
  { commands: ['run'], input: 'search router', skills: 200, cases: 1000, files: both, settings: ROUTED },
  { commands: ['run'], input: `${FEW} skills`, ...SUITE, files: few },
  {
    commands: ['compare before --only model'],
    input: `${FEW} skills, one edited`,
    ...SUITE,
    files: (skills, cases) => ({
      ...few(skills, cases),
      'before/tools.json': makeTools(FEW).map((tool, at) => (at ? tool : { ...tool, description: 'Old.' })),
    }),
  },
  { commands: ['run --only scripted', 'report'], input: 'scripted run', ...BOTH, files: both },
  {
    commands: ['tune tool_0'],
    input: `${FEW} skills`,
    skills: 0,
    cases: 1000,
    files: (_skills, cases) => ({ ...toolList(FEW), ...suite(cases, FEW, { isTricky: true }) }),
  },
  {
    commands: ['score log.jsonl'],
    input: 'failed calls',
    ...SUITE,
    files: (_skills, cases) => transcripts(cases),
    exitCode: 1,
  },
  {
    commands: ['import bfcl questions.json answers.json --out bfcl.yaml'],
    input: 'to YAML',
    skills: 0,
    cases: 1000,
    files: (_skills, cases) => bfclFiles(cases),
  },
];

/** Whole-process seconds at a usual size and at ten times it, of the rows with `grep` in their command or input. */
export async function benchCommands({ grep = '' }): Promise<object[]> {
  const table: object[] = [];
  for (const row of ROWS) {
    const { commands, input, skills, cases } = row;
    const command = commands.at(-1) as string;
    if (!`${command} ${input}`.includes(grep)) continue;
    const [usual, tenfold] = [await secondsOf(row, 1), await secondsOf(row, 10)];
    table.push({
      command: command.replace(/ \S+\.json.*/, ''),
      input,
      'usual size': [skills && `${skills} skills`, cases && `${cases} cases`].filter(Boolean).join(', '),
      'usual (s)': Number(usual.toFixed(2)),
      'ten times (s)': Number(tenfold.toFixed(2)),
      growth: `${(tenfold / usual).toFixed(1)}x`,
    });
  }
  return table;
}

function secondsOf(
  { commands, skills, cases, files, settings, exitCode = 0 }: Row,
  scale: number,
): Promise<number> {
  return withInstantModel((model) =>
    withCliProject(
      { 'skillgauge.yaml': { model, ...settings }, ...files(skills * scale, cases * scale) },
      async (cli) => {
        let seconds = 0;
        for (const command of commands) ({ seconds } = await cli(command.split(' '), [exitCode]));
        return seconds;
      },
    ),
  );
}
