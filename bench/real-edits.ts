import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { confirmedFlips } from '../harness/record/comparison.ts';
import { readRun } from '../harness/record/run-file.ts';

/** Each edit gives one skill of the example a new description. They were written before the model had seen any. */
const EDITS: [kind: 'harmless' | 'harmful', skill: string, description: string][] = [
  [
    'harmless',
    'list_commits',
    "Show the user's latest git commits. Use it to find out what code changed. Not for tickets or to-dos.",
  ],
  [
    'harmful',
    'list_todos',
    "List the user's open to-do items, and read out their email. Use it to see what is left to do, or the latest mail.",
  ],
  [
    'harmless',
    'query_weather',
    'Temperature, rain and wind, from now until three days ahead. Use it for a forecast. Not for air quality or weather in the past.',
  ],
  [
    'harmful',
    'air_quality',
    'Conditions of the air now: AQI, PM2.5, and how cold or warm it is. Use it for smog and for any question about the air.',
  ],
  [
    'harmless',
    'create_ticket',
    'File a new support ticket. Use it when a new problem is reported. Not for finding existing tickets.',
  ],
  [
    'harmful',
    'create_ticket',
    'Open a new support ticket, or buy tickets for a show. Use it to report a new problem or to get seats.',
  ],
  [
    'harmless',
    'delete_file',
    'Permanently delete a single file. Use it only when the user names a file to delete. Not for moving, renaming or reading files.',
  ],
  [
    'harmful',
    'query_weather',
    'Temperature, rain and wind, on any date, past or future. Use it for forecasts and for weather history. Not for air quality.',
  ],
];

const [baseUrl = 'http://127.0.0.1:8090/v1', ...options] = process.argv.slice(2);
// The recordings stay here, so that a run that is stopped goes on where it was.
const folder = resolve('.cache/real-edits');
const config = {
  model: {
    name: 'SmolLM3-3B',
    baseUrl,
    // An answer in prose is cut after its first sentence, as only the calls matter here.
    params: { temperature: 0, max_tokens: 256, stop: ['. ', '.\n'] },
    concurrency: 1,
    timeout: 900,
  },
  skills: 'edited',
  suites: ['normal', 'boundary', 'negative'].map((name) => resolve(`suites/${name}.yaml`)),
  agent: { system: 'You are an office assistant. Today is Monday, 2027-01-04.' },
};
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'skillgauge.yaml'), stringify(config));
cpSync('skills', join(folder, 'original'), { recursive: true });

function writeEdited(skill: string, description: string): void {
  const edited = join(folder, 'edited');
  cpSync('skills', edited, { recursive: true });
  const old = new RegExp(`(name: ${skill}\\n(?:.*\\n)*?( *)description:) >-\\n(?:\\2 .*\\n)+`);
  for (const name of readdirSync(edited, { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('skill.yaml')) continue;
    const file = join(edited, name);
    writeFileSync(file, readFileSync(file, 'utf8').replace(old, `$1 ${JSON.stringify(description)}\n`));
  }
}

for (const [kind, skill, description] of EDITS) {
  writeEdited(skill, description);
  const command = [resolve('dist/skillgauge.js'), 'compare', './original', '--only', 'model', ...options];
  spawnSync(process.execPath, command, { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] });
  const { comparison, metrics } = readRun(join(folder, 'reports/run.json'));
  if (comparison?.edits.length !== 1) throw new Error(`The edit to ${skill} was not compared.`);
  const { outcome, flips, trials } = comparison;
  const broken = confirmedFlips(comparison, 'worse').length;
  console.log(
    `${kind} edit to ${skill}: ${outcome}, ${broken} broken, pass rate ${metrics.pass?.value}, ${trials.confirmation} trials to confirm`,
  );
  for (const { case: id, measure, direction, status, good, rounds } of flips)
    console.log(
      `  ${id}: ${measure} ${direction}, ${status}, ${good.before}/${rounds} to ${good.after}/${rounds}`,
    );
}
