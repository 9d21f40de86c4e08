import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { completion, type ScriptedCall } from '../mocks/model-server.ts';
import { withCliProject } from '../scripts/cli-project.ts';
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

export interface Row {
  /** The last is timed, and any others prepare for it. */
  commands: string[];
  input: string;
  skills: number;
  cases: number;
  files(skills: number, cases: number): Files;
  /** Added to the config. */
  settings?: object;
  /** The timed command's, which shows that it did its work. */
  exitCode?: number;
}

const LIBRARY = { skills: 200, cases: 0 };
const BOTH = { skills: 200, cases: 10_000 };
const SUITE = { skills: 0, cases: 10_000 };
// With every skill in each request, the bytes sent would grow as skills times cases. So one of the two is held, or a router picks.
const FEW = 5;
const ROUTED = { agent: { router: { type: 'search', top: FEW } } };

const both = (skills: number, cases: number): Files => ({ ...toolList(skills), ...suite(cases, skills) });
const few = (_skills: number, cases: number): Files => both(FEW, cases);

export const ROWS: Row[] = [
  { commands: ['lint'], input: 'JSON list', ...LIBRARY, files: (skills) => toolList(skills) },
  { commands: ['lint'], input: 'near copies', ...LIBRARY, files: nearCopies },
  { commands: ['lint'], input: 'skill.yaml', ...LIBRARY, files: skillYamlFolders },
  { commands: ['lint'], input: 'SKILL.md', ...LIBRARY, files: skillMdFolders },
  { commands: ['fuzz'], input: 'JSON list', ...LIBRARY, files: (skills) => toolList(skills) },
  { commands: ['tokens'], input: 'JSON list', ...LIBRARY, files: (skills) => toolList(skills) },
  { commands: ['tokens'], input: 'SKILL.md', ...LIBRARY, files: skillMdFolders },
  { commands: ['registry'], input: 'skill.yaml', ...LIBRARY, files: skillYamlFolders },
  { commands: ['init'], input: 'skill.yaml', ...LIBRARY, files: skillYamlFolders },
  { commands: ['run --only scripted'], input: 'JSON suite', ...BOTH, files: both },
  {
    commands: ['run --only scripted'],
    input: 'YAML suite',
    ...BOTH,
    files: (skills, cases) => ({ ...toolList(skills), ...suite(cases, skills, 'yaml') }),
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
  { commands: ['tune tool_0'], input: `${FEW} skills`, skills: 0, cases: 1000, files: misrouted },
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

/** Whole-process seconds at a usual size and at ten times it, of the rows with `filter` in their command or input. */
export async function benchCommands(filter = ''): Promise<object[]> {
  const server = createServer(async (request, response) => {
    const reply = completion(replyTo(await text(request)));
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  const table: object[] = [];
  for (const row of ROWS) {
    const { commands, input, skills, cases } = row;
    const command = commands.at(-1) as string;
    if (!`${command} ${input}`.includes(filter)) continue;
    const [usual, tenfold] = [await secondsOf(row, 1, baseUrl), await secondsOf(row, 10, baseUrl)];
    table.push({
      command: command.replace(/ \S+\.json.*/, ''),
      input,
      'usual size': [skills && `${skills} skills`, cases && `${cases} cases`].filter(Boolean).join(', '),
      'usual (s)': Number(usual.toFixed(2)),
      'ten times (s)': Number(tenfold.toFixed(2)),
      growth: `${(tenfold / usual).toFixed(1)}x`,
    });
  }
  server.close();
  return table;
}

function secondsOf(row: Row, scale: number, baseUrl: string): Promise<number> {
  const files = {
    'skillgauge.yaml': { model: { name: 'bench', baseUrl, concurrency: 16 }, ...row.settings },
    ...row.files(row.skills * scale, row.cases * scale),
  };
  return withCliProject(files, async (cli) => {
    let seconds = 0;
    for (const command of row.commands) ({ seconds } = await cli(command.split(' '), [row.exitCode ?? 0]));
    return seconds;
  });
}

/** Half of tool_0's cases open with a word that misleads the model. */
function misrouted(_skills: number, cases: number): Files {
  const [[path, content] = []] = Object.entries(suite(cases, FEW));
  const misleading = JSON.stringify(content).replace(/"tool_0 (?=[a-z ]+\d*0")/g, '"tool_0 tricky ');
  return { ...toolList(FEW), [path as string]: misleading };
}

/** Calls the skill that the message opens with, and owns up to a failure. It reads no more of the body than that takes. */
export function replyTo(body: string): string | ScriptedCall[] {
  if (body.includes('"role":"tool"')) return 'Sorry, that failed. Please try again later.';
  const [, name, tricky] = /"content":"(tool_\d+)( tricky)?/.exec(body) ?? [];
  if (!name) return 'What will the weather be tomorrow?\nShall I take an umbrella to work?';
  return [[tricky && !body.includes('about tricky') ? 'tool_1' : name, { query: 'x' }]];
}
