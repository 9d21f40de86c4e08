import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { trace } from '@opentelemetry/api';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { dialectAt } from '../../../mocks/dialects.ts';
import { liveProject, numberedCases, offlineProject, TestProject } from '../../../mocks/project.ts';
import { run } from '../../api/index.ts';

const APIS = ['chat', 'responses', 'anthropic'];
const PLAIN_HEADERS =
  /^(accept|accept-encoding|anthropic-version|connection|content-length|content-type|host|user-agent)$/;

const ACCOUNT = {
  OPENAI_API_KEY: 'openai-key',
  OPENAI_ADMIN_KEY: 'admin-key',
  OPENAI_ORG_ID: 'org',
  OPENAI_PROJECT_ID: 'project',
  OPENAI_CUSTOM_HEADERS: 'X-One: 1\nX-Two : a:b',
  ANTHROPIC_API_KEY: 'anthropic-key',
  ANTHROPIC_AUTH_TOKEN: 'anthropic-token',
  ANTHROPIC_CUSTOM_HEADERS: 'X-Three: 3',
};
const FEDERATION = {
  ANTHROPIC_FEDERATION_RULE_ID: 'rule',
  ANTHROPIC_ORGANIZATION_ID: 'org',
  ANTHROPIC_WORKSPACE_ID: 'workspace',
};

/** A provider on loopback whose model repeats the headers that it was sent. `exchange` answers a request for a token. */
async function startProvider(exchange = () => [200, { access_token: 'minted-0123', expires_in: 3600 }]) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const [path, body] = [request.url, await json(request)];
    const headers = Object.fromEntries(
      Object.entries(request.headers).filter(([name]) => !PLAIN_HEADERS.test(name)),
    );
    seen.push({ path, headers, body });
    const [status, reply] =
      path === '/v1/oauth/token'
        ? exchange(body)
        : [200, dialectAt(path).reply(`Sent: ${Object.values(headers).join(' ')}`)];
    response.writeHead(status).end(JSON.stringify(reply));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { seen, origin, addresses: { OPENAI_BASE_URL: `${origin}/v1/`, ANTHROPIC_BASE_URL: origin } };
}

function projectWith(model, files) {
  const config = { model: { name: 'm', api: 'anthropic', ...model } };
  return offlineProject([{ user: 'u', expect: { calls: [] } }], { 'skillgauge.yaml': config, ...files });
}

/** The variables under which Anthropic's SDK finds a profile that is logged in. */
function profile(settings) {
  const files = {
    'configs/default.json': {
      authentication: { type: 'user_oauth' },
      workspace_id: 'workspace',
      ...settings,
    },
    'credentials/default.json': { access_token: 'profile-0123' },
  };
  const { folder } = new TestProject(files);
  for (const name of Object.keys(files)) chmodSync(join(folder, name), 0o600);
  return { ANTHROPIC_CONFIG_DIR: folder };
}

/** Runs the built program, so that `env` is the real environment. `written` is all that it printed or saved. */
async function runProgram(project, env, ...args) {
  const command = [resolve('dist/skillgauge.js'), 'run', '--only=model', ...args];
  const options = { cwd: project.folder, env: { HOME: project.folder, ...env }, maxBuffer: 2 ** 26 };
  const result = await new Promise((done) =>
    execFile(process.execPath, command, options, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout: stdout.replace(/\s+/g, ' '), stderr }),
    ),
  );
  const saved = [
    'fixtures/recordings/m.jsonl',
    'reports/run.json',
    'reports/index.html',
    'reports/junit.xml',
  ];
  const texts = saved.filter((name) => project.has(name)).map((name) => project.read(name));
  return { ...result, written: [result.stdout, result.stderr, ...texts].join('\n') };
}

function stubEnvironment(env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

describe.each(APIS)('%s', (api) => {
  test("with no baseUrl, its provider's key and account headers are sent, and no others", async () => {
    const { seen, addresses } = await startProvider();
    await projectWith({ api }).run(['--only=model'], { env: { ...ACCOUNT, ...addresses } });
    const openai = {
      authorization: 'Bearer openai-key',
      'openai-organization': 'org',
      'openai-project': 'project',
      'x-one': '1',
      'x-two': 'a:b',
    };
    const anthropic = { authorization: 'Bearer anthropic-key', 'x-three': '3' };
    expect(seen.map(({ headers }) => headers)).toEqual([api === 'anthropic' ? anthropic : openai]);
  });

  test('a baseUrl gets nothing from the environment or a profile but the key that apiKeyEnv names', async () => {
    const [named, other] = [await startProvider(), await startProvider()];
    const login = { ...profile({ base_url: other.origin }), ...FEDERATION, ANTHROPIC_IDENTITY_TOKEN: 'id' };
    for (const [apiKeyEnv, env] of [
      [undefined, login],
      [undefined, { ...login, ...ACCOUNT }],
      ['MINE', { ...login, ...ACCOUNT, MINE: 'my-key' }],
    ])
      await runProgram(projectWith({ api, baseUrl: `${named.origin}/v1`, apiKeyEnv }), {
        ...env,
        ...other.addresses,
      });
    expect(named.seen.map(({ headers }) => headers)).toEqual([{}, {}, { authorization: 'Bearer my-key' }]);
    expect(other.seen).toEqual([]);
  });

  test("the library's env hides the real one, and leaves it in place", async () => {
    const [named, other] = [await startProvider(), await startProvider()];
    const [real, cwd] = [process.env, projectWith({ api }).folder];
    const options = { cwd, only: ['model'], mode: 'live', env: named.addresses };
    stubEnvironment({ ...profile({ base_url: other.origin }), ...other.addresses });
    await run(options);
    stubEnvironment(ACCOUNT);
    await run(options);
    expect([named.seen.map(({ headers }) => headers), other.seen]).toEqual([[{}, {}], []]);
    expect(process.env).toBe(real);
  });

  test('the body is sent as JSON', async () => {
    const { project, server } = await liveProject({
      cases: numberedCases(1),
      replies: {},
      config: { model: { api } },
    });
    await project.run();
    expect(server.seen[0].headers['content-type']).toBe('application/json');
  });

  test('the SDK logs nothing, whatever the environment asks for', async () => {
    const { addresses } = await startProvider();
    const env = { ...ACCOUNT, ...addresses, OPENAI_LOG: 'debug', ANTHROPIC_LOG: 'debug' };
    const { code, stderr } = await runProgram(projectWith({ api }), env);
    expect([code, stderr]).toEqual([0, '']);
  });

  test('an SDK is loaded only for a request that is due, and only its own', async () => {
    const { addresses } = await startProvider();
    const project = projectWith({ api });
    const loaded = async () => {
      const { code, stderr } = await runProgram(project, { ...addresses, NODE_DEBUG: 'esm,module' });
      expect(code).toBe(0);
      return [...new Set(stderr.match(/(?<=node_modules\/)(openai|@anthropic-ai)(?=\/)/g))];
    };
    expect([await loaded(), await loaded()]).toEqual([
      [api === 'anthropic' ? '@anthropic-ai' : 'openai'],
      [],
    ]);
  });

  test('a key in a custom header is sent and blanked, and a faulty header is explained', async () => {
    const { seen, addresses } = await startProvider();
    const variable = api === 'anthropic' ? 'ANTHROPIC_CUSTOM_HEADERS' : 'OPENAI_CUSTOM_HEADERS';
    const project = projectWith({ api });
    const runWith = (headers) =>
      project.run(['--only=model', '--mode=live'], { env: { ...addresses, [variable]: headers } });
    await runWith('Authorization: Basic gate-0123\nX-Api-Key: gate-4567');
    expect(seen[0].headers).toEqual({ authorization: 'Basic gate-0123', 'x-api-key': 'gate-4567' });
    expect(project.read('reports/run.json')).toContain('Basic [redacted] [redacted]');
    const { code, stdout } = await runWith('Two words: 1');
    expect([code, stdout]).toEqual([3, expect.stringContaining('the SDK could not send the request')]);
  });

  test('it works in a test that imitates a browser', async () => {
    const { seen, origin } = await startProvider();
    vi.stubGlobal('window', { document: {} }).stubGlobal('navigator', { userAgent: 'jsdom' });
    onTestFinished(() => vi.unstubAllGlobals());
    const { code } = await projectWith({ api, baseUrl: `${origin}/v1` }).run(['--only=model']);
    expect([code, seen[0].headers]).toEqual([0, {}]);
  });
});

test.each([
  [{ api: 'chat' }, 'OPENAI_API_KEY'],
  [{ api: 'anthropic' }, 'ANTHROPIC_API_KEY'],
])('%j without a credential says that %s is not set', async (model, variable) => {
  // Should a request be made after all, it ends at this proxy.
  const { origin } = await startProvider();
  const { code, stdout } = await runProgram(projectWith(model), { HTTPS_PROXY: origin });
  expect([code, stdout]).toEqual([3, expect.stringContaining(`no recording, and ${variable} is not set`)]);
});

describe('Anthropic', () => {
  test('ANTHROPIC_AUTH_TOKEN stands in for the key, and is blanked', async () => {
    const { seen, addresses } = await startProvider();
    const { written } = await runProgram(projectWith({}), {
      ...addresses,
      ANTHROPIC_AUTH_TOKEN: 'token-0123',
    });
    expect(seen[0].headers).toEqual({ authorization: 'Bearer token-0123' });
    expect([written.includes('Bearer [redacted]'), written.includes('token-0123')]).toEqual([true, false]);
  });

  test('nothing stands in for a key that apiKeyEnv names', async () => {
    const { seen, addresses } = await startProvider();
    const env = { ...ACCOUNT, ...addresses, ...profile() };
    const { stdout } = await runProgram(projectWith({ apiKeyEnv: 'MINE' }), env);
    expect([stdout, seen]).toEqual([expect.stringContaining('MINE is not set'), []]);
  });

  test("no span reaches the process's OpenTelemetry", async () => {
    const { seen, addresses } = await startProvider();
    const getTracer = vi.fn();
    trace.setGlobalTracerProvider({ getTracer });
    onTestFinished(() => trace.disable());
    await projectWith({}).run(['--only=model'], { env: { ...addresses, ANTHROPIC_OPEN_TELEMETRY: 'true' } });
    expect([seen.length, getTracer.mock.calls]).toEqual([1, []]);
  });

  test('a workspace in params is sent as a header', async () => {
    const { project, server } = await liveProject({
      cases: numberedCases(1),
      replies: {},
      config: { model: { api: 'anthropic', params: { workspace_id: 'workspace' } } },
    });
    await project.run();
    const { headers, native } = server.seen[0];
    expect([headers['anthropic-workspace-id'], native.workspace_id]).toEqual(['workspace', undefined]);
  });

  test('a profile gives the address, the workspace and a token, which is blanked', async () => {
    const { seen, origin } = await startProvider();
    const { written } = await runProgram(projectWith({}), {
      ...profile({ base_url: origin }),
      HTTPS_PROXY: origin,
    });
    expect(seen).toMatchObject([
      { headers: { authorization: 'Bearer profile-0123', 'anthropic-workspace-id': 'workspace' } },
    ]);
    expect([written.includes('Bearer [redacted]'), written.includes('profile-0123')]).toEqual([true, false]);
  });

  test('a profile that is missing is named', async () => {
    const { addresses } = await startProvider();
    const { code, stdout } = await runProgram(projectWith({}), { ...addresses, ANTHROPIC_PROFILE: 'work' });
    expect([code, stdout]).toEqual([3, expect.stringContaining('names the profile "work"')]);
  });

  async function federate(exchange) {
    const { seen, addresses } = await startProvider(exchange);
    const project = projectWith({}, { identity: 'identity-0123' });
    const env = {
      ...addresses,
      ...FEDERATION,
      ANTHROPIC_IDENTITY_TOKEN_FILE: join(project.folder, 'identity'),
    };
    return { seen, ...(await runProgram(project, env)) };
  }

  test('federation outlasts a passing fault of the exchange, and its token is blanked', async () => {
    const replies = [
      [503, {}],
      [200, { access_token: 'minted-0123', expires_in: 3600 }],
    ];
    const { seen, written } = await federate(() => replies.shift());
    expect(seen.slice(1)).toMatchObject([
      { path: '/v1/oauth/token', body: { assertion: 'identity-0123', workspace_id: 'workspace' } },
      { path: '/v1/messages', headers: { authorization: 'Bearer minted-0123' } },
    ]);
    expect([written.includes('Bearer [redacted]'), written.includes('minted-0123')]).toEqual([true, false]);
  });

  test('a refused exchange stops the run, and the identity token is blanked', async () => {
    const { code, seen, written } = await federate(({ assertion }) => [400, { error: `Bad ${assertion}` }]);
    expect([code, seen.length]).toEqual([3, 1]);
    expect([written.includes('Bad [redacted]'), written.includes('identity-0123')]).toEqual([true, false]);
  });
});
