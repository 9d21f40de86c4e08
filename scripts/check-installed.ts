import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Run } from '../harness/record/run.ts';
import { startModelServer } from '../mocks/model-server.ts';
import { writeFiles } from './cli-project.ts';

// Runs the skillgauge of PROJECT with NODE, live and then replayed, through every part that it loads lazily.
// That is where a missing dependency would hide.

const [project, node] = process.argv.slice(2) as [string, string];
const cwd = mkdtempSync(join(project, 'run-'));
const server = await startModelServer(() => [['typed', { id: '7' }]]);
const MCP_SERVER = resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js');

writeFiles(cwd, {
  'skills/skill.yaml': [
    {
      name: 'typed',
      description: 'T.',
      risk: 'read',
      parameters: { id: { type: 'string', pattern: '^\\d+$', required: true } },
    },
    { name: 'snake', description: 'P.', risk: 'read', execute: 'code.py' },
    { name: 'remote', description: 'H.', execute: `${server.baseUrl}/remote` },
  ],
  'skills/implementation.ts': 'export const typed = (): number => 1;',
  'skills/code.py': 'def snake() -> int: return 1',
  'suites/code.yaml': [
    {
      user: 'Go.',
      expect: { calls: ['typed', 'snake', 'remote'] },
      mocks: { remote: { http: { status: 200 } } },
    },
  ],
  'mcp.yaml': [{ user: 'Say it.', expect: { calls: [{ echo: { message: 'Hi' } }] } }],
  'table.csv': 'query,skill\nLook up 7.,typed\n',
});

async function passes(config: object, ...args: string[]): Promise<Run> {
  writeFiles(cwd, { 'skillgauge.yaml': config });
  const bin = join(project, 'node_modules/.bin/skillgauge');
  const { stdout } = await promisify(execFile)(node, [bin, 'run', '--json', ...args], { cwd });
  const record = JSON.parse(stdout) as Run;
  assert.equal(record.verdict, 'pass');
  return record;
}

// Node finds a missing library or export only when it loads the file that imports it.
const chunks = join(project, 'node_modules/skillgauge/dist/chunks');
const importAll = `for (const file of fs.readdirSync('.')) import('./' + file);`;
await promisify(execFile)(node, ['--eval', importAll], { cwd: chunks });

for (const api of ['chat', 'responses', 'anthropic']) {
  const config = { suites: ['table.csv'], model: { name: 'gpt-4o-mini', api, baseUrl: server.baseUrl } };
  server.seen.length = 0;
  const { usage } = await passes(config, '--only=model');
  assert.ok(usage.cost, 'The reply has no price');
  assert.equal((await passes(config, '--only=model', '--mode=replay')).usage.replayed, 1);
  assert.equal(server.seen.length, 1);
}
await server.close();

const mcp = { command: node, args: [MCP_SERVER] };
await passes({ skills: [{ mcp }], suites: ['mcp.yaml'], execute: ['echo'] }, '--only=scripted');

const { trials, tokens } = await passes({ execute: ['read'], agent: { router: 'search' } });
for (const stage of ['lint', 'scripted', 'fuzz'])
  assert.ok(
    trials.some((trial) => trial.stage === stage),
    `No ${stage} trial`,
  );
assert.ok(tokens?.definitions, 'No tokens were counted');
const REPORTS = { 'index.html': /<h1>PASS/, 'junit.xml': /<testcase/, 'summary.md': /pass/i };
for (const [file, pattern] of Object.entries(REPORTS))
  assert.match(readFileSync(join(cwd, 'reports', file), 'utf8'), pattern);
