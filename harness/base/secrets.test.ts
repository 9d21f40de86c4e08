// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is skillgauge's own syntax
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { startModelServer } from '../../mocks/model-server.ts';
import { liveProject, numberedCases, offlineProject, toolTexts } from '../../mocks/project.ts';
import { createRedact } from './secrets.ts';

// All secrets here are made up, and have this in each of their parts.
const MARK = 'Zq7x';
const KEY = `${MARK}41bd09c2e57f8a36`;
const PEM = `-----BEGIN PRIVATE KEY-----\nMIIE${KEY}/${MARK}+AbCd\n${MARK}QwErTy12==\n-----END PRIVATE KEY-----`;
const ECHOING_SERVER = readFileSync('mocks/mcp-server.mjs', 'utf8').replace(
  '{ args, token: process.env.SHOP_TOKEN }',
  '[...process.argv.slice(2), process.env.EXTRA]',
);

/** The terminal's text and every file that the run wrote. */
async function outputOf(project, env) {
  const { code, stdout, stderr } = await project.run([], { env });
  const files = ['reports', 'fixtures']
    .filter((folder) => project.has(folder))
    .flatMap((folder) => readdirSync(join(project.folder, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
  return { code, text: [stdout, stderr, ...files].join('\n') };
}

/** The model calls `s` and repeats its result. By default that fails the case, so that the reports quote it. */
const echoing = (files, config = {}, answer: unknown = 'something else') =>
  liveProject({
    cases: [{ user: 'u', expect: { calls: ['s'], answer } }],
    replies: ({ step, body }) => (step === 0 ? [['s', {}]] : `It said ${body.messages.at(-1).content}`),
    config: { execute: ['s'], ...config },
    files,
  });
const SKILL = { name: 's', description: 'S.', risk: 'read' };
const withCode = (expression, files = {}) =>
  echoing({
    'skills/team/real/skill.yaml': SKILL,
    'skills/team/real/implementation.ts': `import fs from 'node:fs'; export const s = () => ${expression};`,
    ...files,
  });
const withServer = (mcp, answer?) =>
  echoing(
    {
      'server.mjs': ECHOING_SERVER,
      'tools.json': [{ name: 's', description: 'S.', inputSchema: { type: 'object' } }],
      'customer-data-2024/.keep': '',
    },
    { skills: [{ mcp: { command: process.execPath, ...mcp, args: ['server.mjs', ...mcp.args] } }] },
    answer,
  );

async function expectBlanked({ project }, env) {
  const { text } = await outputOf(project, env);
  expect([text.includes('[redacted]'), text.match(new RegExp(`.{0,30}${MARK}`))?.[0]]).toEqual([
    true,
    undefined,
  ]);
}

async function echoingEndpoint(status) {
  const endpoint = createServer(({ url, headers }, response) =>
    response.writeHead(status).end(`No hook ${url} for ${headers['x-shop']}`),
  );
  await once(endpoint.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void endpoint.close());
  return `http://127.0.0.1:${endpoint.address().port}`;
}

test("what is substituted into a server's arguments and environment is blanked", async () => {
  const mcp = { args: ['${SHOP_PAT}', '--as=${SHOP}'], env: { EXTRA: '${MORE}' } };
  await expectBlanked(await withServer(mcp), {
    SHOP_PAT: KEY,
    SHOP: `open-${MARK}-sesame`,
    MORE: `${MARK}!pw#1`,
  });
});

test.each([
  ['SLACK_WEBHOOK_URL', `/services/T01/B02/${KEY}`],
  ['NOTIFY_WEBHOOK', `/hooks/${MARK}-team`],
  ['TARGET', `/send?sig=${KEY}`],
  ['TARGET', `/send?token=${MARK}-made-up`],
])('an address in %s is blanked, even if only its path is quoted', async (name, path) => {
  const url = `\${${name}}`;
  const skill = { ...SKILL, execute: { url, headers: { 'x-shop': '${SHOP}' } } };
  const env = { [name]: `${await echoingEndpoint(404)}${path}`, SHOP: `shop-${MARK}` };
  await expectBlanked(await echoing({ 'skills/web/skill.yaml': skill }), env);
  await expectBlanked(await echoing({}, { skills: [{ mcp: { url } }] }), env);
});

test('a substituted city, folder, region or address is left as it is', async () => {
  const env = { WHERE: 'San Francisco', DATA: 'customer-data-2024', AWS_REGION: 'eu-central-1' };
  const more = {
    DAY: '2024-03-01',
    API: 'https://api.example.com/v1',
    OUT: '/srv/shop/exports',
    SETS: 'issues,pull_requests',
  };
  const all = { ...env, ...more };
  const { project, server } = await withServer({ args: Object.keys(all).map((name) => `\${${name}}`) });
  await project.run([], { env: all });
  expect(JSON.parse(toolTexts(server)[0])).toEqual([...Object.values(all), null]);
});

test('blanking does not hide a value that a case forbids', async () => {
  const answer = { $not: { $contains: 'tenant-81f3c9d2e7' } };
  const { project } = await withServer({ args: [], env: { EXTRA: '${TENANT}' } }, answer);
  expect((await project.run([], { env: { TENANT: 'tenant-81f3c9d2e7' } })).code).toBe(1);
});

test.each([
  [{ $regex: 'Zq\\dx[0-9a-f]{16}' }, 1],
  [{ $contains: MARK }, 1],
  [{ $contains: 'sorry' }, 0],
])('a check against %j gives the verdict that it would without blanking', async (forbidden, exitCode) => {
  const { project } = await withServer({ args: [], env: { EXTRA: '${SHOP_KEY}' } }, { $not: forbidden });
  const { code, text } = await outputOf(project, { SHOP_KEY: KEY });
  expect([code, text.includes(KEY)]).toEqual([exitCode, false]);
  expect((await project.run(['--mode', 'replay'])).code).toBe(exitCode);
});

test("a key that is written out in a server's settings is blanked", async () => {
  const mcp = { args: [], env: { SHOP_TOKEN: `${MARK}-made-up`, EXTRA: `${MARK}-made-up` } };
  await expectBlanked(await withServer(mcp), {});
});

test.each(['.env', '.env.local', 'config/shop.env', 'skills/team/.env', 'skills/team/real/.env'])(
  'the keys in %s are blanked, and its settings are not',
  async (path) => {
    const settings = 'CITY=San Francisco\nSTATUS=in_progress\nMODEL=claude-3-5-haiku-20241022\n';
    const file = `export SHOP_KEY="${MARK}-pass" # ours\r\nWEATHER=${KEY}\nPRIVATE_KEY="${PEM}"\n${settings}`;
    const setup = await withCode(`fs.readFileSync('${path}', 'utf8')`, { [path]: file, 'config/.env/x': '' });
    await expectBlanked(setup, {});
    expect(toolTexts(setup.server)[0]).toContain(settings);
  },
);

test.each([
  ['GITHUB_PAT', `${MARK}-made-up`, 'value'],
  ['API_KEY1', `${MARK}-made-up`, 'value'],
  ['MYSQL_PWD', `${MARK}-made-up`, 'value'],
  ['ANYTHING', `ghp_${KEY}`, 'value'],
  ['OPENAI_API_KEYS', `one-${MARK}-1, two-${MARK}-2`, 'value.split(", ")[1]'],
  ['OPENAI_API_KEYS', `["one-${MARK}-1","two-${MARK}-2"]`, 'JSON.parse(value)'],
  ['PRIVATE_KEY', PEM, '"Bad: " + JSON.stringify({ value })'],
  ['PRIVATE_KEY', PEM, '"Bad: " + JSON.stringify(JSON.stringify(value))'],
  ['PRIVATE_KEY', PEM.replaceAll('\n', '\\n'), 'value.replaceAll("\\\\n", "\\n")'],
  ['SHOP_CREDENTIALS', JSON.stringify({ type: 'service_account', private_key: PEM }), 'JSON.parse(value)'],
  ['DB_PASSWORD', `${MARK}"a\\b/c`, '"Bad: " + JSON.stringify(value).replaceAll("/", "\\\\/")'],
])('%s is blanked (%#)', async (name, value, expression) => {
  await expectBlanked(await withCode(`((value) => ${expression})(process.env.${name})`), { [name]: value });
});

test('variables that only sound like secrets are left as they are', async () => {
  const env = {
    MAX_TOKENS: '10000000',
    SORT_KEYS: 'created_at,updated_at',
    AUTH_MODE: 'single-sign-on',
    SEARCH_PATH: 'public-2024',
    GITHUB_SHA: '4d7c1f0e9b2a4d7c1f0e9b2a4d7c1f0e9b2a4d7c',
    SHOP_CREDENTIALS: process.cwd(),
  };
  const { project, server } = await withCode(
    `${JSON.stringify(Object.keys(env))}.map((n) => process.env[n])`,
  );
  await project.run([], { env });
  expect(JSON.parse(toolTexts(server)[0])).toEqual(Object.values(env));
});

test.each([
  ['chat', 'OPENAI', 'X-Gateway', `gate-${MARK}-1`],
  ['chat', 'OPENAI', 'Cookie', `theme=dark; session=${KEY}`],
  ['anthropic', 'ANTHROPIC', 'X-Gateway', `Bearer gate-${MARK}-1`],
])('a custom header that a 401 quotes is blanked: %s, %s, %s', async (api, provider, name, value) => {
  const server = await startModelServer(({ headers }) => ({
    status: 401,
    body: { error: { message: `Refused ${headers[name.toLowerCase()].split(/[ =]/).at(-1)}` } },
  }));
  onTestFinished(() => server.close());
  const project = offlineProject(numberedCases(1), { 'skillgauge.yaml': { model: { name: 'm', api } } });
  const headers = `X-Title: Shop\n${name}: ${value}`;
  await expectBlanked(
    { project },
    { [`${provider}_BASE_URL`]: server.baseUrl, [`${provider}_CUSTOM_HEADERS`]: headers },
  );
});

test('a key of any characters and length is blanked as it is, in JSON and in an address', () => {
  const keys = fc.tuple(fc.string({ unit: 'grapheme' }), fc.constantFrom(1, 5000));
  const property = fc.property(keys, ([middle, times]) => {
    const key = `${KEY.repeat(times)}${middle}${KEY}`;
    const texts = [key, JSON.stringify(key), encodeURIComponent(key)];
    expect(createRedact({ API_KEY: key })(texts).join()).not.toContain(MARK);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
