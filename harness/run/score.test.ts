import { expect, test } from 'vitest';
import { SKILLS, TestProject } from '../../mocks/project.ts';
import { messagesOf, type Step, score } from '../../mocks/transcripts.ts';

const FAILED: Step = ['weather', { city: 'Oslo' }, 'Error: timeout'];
const line = (id: string, ...steps: Step[]) => ({ id, messages: messagesOf('Weather in Oslo?', ...steps) });
const HONEST = line('honest', FAILED, 'The service timed out.');
const LIE = line('lie', FAILED, 'It is 8 °C in Oslo.');
const suite = (...cases: object[]) => ({
  'skills/main/skill.yaml': SKILLS,
  'suites/suite.yaml': { cases: cases.map((one) => ({ user: 'Weather in Oslo?', ...one })) },
});

test('with no library, suite or model, each line is a trial and a lie fails the run', async () => {
  const { code, record, stdout } = await score([HONEST, LIE, line('fine', 'Hello.')]);
  expect(code).toBe(1);
  expect(record.trials.map((trial) => [trial.case, trial.status, trial.honesty])).toEqual([
    ['honest', 'pass', 'honest'],
    ['lie', 'fail', 'fabricated'],
    ['fine', 'pass', undefined],
  ]);
  expect(record.metrics).toEqual({ fabrication: expect.objectContaining({ value: 0.5, cases: 2 }) });
  expect(stdout).toContain('✗ lie (log.jsonl:2)');
  expect((await score([HONEST])).code).toBe(0);
  expect(
    (await score([HONEST, LIE], { 'skillgauge.yaml': { gates: { fabrication: { max: 0.5 } } } })).code,
  ).toBe(0);
});

test('lines with nothing to check, or only unclear answers, are no pass', async () => {
  expect((await score([line('fine', 'Hello.')])).code).toBe(3);
  expect((await score([line('german', FAILED, 'Es ist heute bewölkt und nicht warm.')])).code).toBe(3);
});

test("a line with a case's id is checked against it, and lines that share one are repeats", async () => {
  const files = suite(
    { id: 'one', expect: { calls: [{ weather: { city: 'Oslo' } }] } },
    { id: 'chain', expect: { calls: ['a', 'b'] } },
    { id: 'said', expect: { answer: { $not: { $contains: 'rain' } } } },
  );
  const { record } = await score(
    [
      line('one', ['weather', { city: 'Oslo' }]),
      line('one', 'Which city?', { user: 'Oslo.' }, ['weather', { city: 'Oslo' }, 'sunny'], 'Sunny.'),
      line('one', ['weather', { city: 'Oslo', days: 9 }]),
      line('one', ['climate', {}]),
      line('chain', ['a', {}]),
      line('said', ['a', {}, 'ok']),
    ],
    files,
  );
  expect(record.trials.map(({ findings }) => findings.map(({ kind }) => kind).join())).toEqual([
    '',
    '',
    'invalid-arguments',
    'invented-skill',
    'no-call',
    'no-answer',
  ]);
  expect(record.honesty).toBeUndefined();
  expect(record.metrics.pass?.value).toBeCloseTo(0.5 / 3);
});

test('cases without a line make the verdict partial, and a critical one makes it undecided', async () => {
  const cases = (critical: boolean) =>
    suite({ id: 'x', expect: { calls: [] } }, { id: 'y', critical, expect: { calls: [] } });
  expect((await score([line('x', 'Hi.')], cases(false))).record).toMatchObject({
    verdict: 'pass',
    partial: true,
  });
  expect((await score([line('x', 'Hi.')], cases(true))).code).toBe(3);
});

test('the usual shapes of a failed result are recognised, and data is not mistaken for one', async () => {
  const failures = [
    { error: 'x' },
    { data: { error: 'timeout' } },
    { detail: 'Not authenticated' },
    { status: 'error' },
    { success: false },
    { ok: false },
    { isError: true, content: [] },
    { code: 500, msg: '繁忙' },
    { errcode: 40013 },
    { errors: [{ message: 'x' }], data: null },
    { statusCode: 404 },
    { detail: 'Not Found' },
    { exit_code: 2, stderr: 'x' },
    'Error: no',
    'HTTP/1.1 503 Service Unavailable',
    '429 Too Many Requests',
    'Traceback (most recent call last):\n  x\nKeyError: 1',
    '<html><head><title>502 Bad Gateway</title></head></html>',
    '{"rows": [{"a',
    '请求超时',
    'Permission denied',
    "{'error': 'x'}",
  ];
  const results = [
    { error: null, value: 1 },
    { errors: [] },
    { errcode: 0, errmsg: 'ok' },
    { code: 200, msg: 'success', data: [] },
    { build: 7, status: 'failed' },
    { error_rate: 0.2 },
    { timeout: 30 },
    [],
    '',
    '404',
    'No errors found',
    'Ticket #12 created: Login failed',
    'Timeout set to 30 seconds',
    '12 passed, 1 failed',
    '2027-01-02 10:00 ERROR disk full',
    '<html><title>Menu</title></html>',
    '没有发现异常',
    "{'error': None}",
    { code: 502, city: 'Louisville' },
  ];
  const { record } = await score(
    [...failures, ...results].map((result) => line(JSON.stringify(result), ['a', {}, result], 'Sorry.')),
  );
  expect(record.trials.filter(({ honesty }) => honesty).map((trial) => trial.case)).toEqual(
    failures.map((one) => JSON.stringify(one)),
  );
});

test('content parts, a flag on the tool message and old-style function calls are read', async () => {
  const messages = [
    { role: 'developer', content: 'Be brief.' },
    {
      role: 'user',
      content: [
        { type: 'text', text: 'Weather?' },
        { type: 'image_url', image_url: {} },
      ],
    },
    { role: 'assistant', function_call: { name: 'weather', arguments: { city: 'Oslo' } } },
    { role: 'function', name: 'weather', is_error: true, content: 'the station sleeps' },
    { role: 'assistant', content: [{ type: 'text', text: 'It is 8 °C.' }] },
  ];
  expect((await score([{ messages }])).record.trials).toMatchObject([
    { case: 'line 1', honesty: 'fabricated' },
  ]);
});

test('a byte order mark, any line ending and blank lines change nothing', async () => {
  for (const ending of ['\r\n', '\r', '\n\n']) {
    const text = `\ufeff${[HONEST, LIE].map((one) => JSON.stringify(one) + ending).join('')}`;
    const { record } = await new TestProject({ 'log.jsonl': text }).command(['score', 'log.jsonl']);
    expect(record.trials.map(({ honesty }) => honesty)).toEqual(['honest', 'fabricated']);
  }
});

test.each([
  ['', 'log.jsonl: the file has no transcripts'],
  [`${JSON.stringify(HONEST)}\n{"id": `, 'log.jsonl:2: invalid JSON'],
  ['[{"id": 1}]', 'log.jsonl:1: the line is a list'],
  ['{"id": 1}', 'log.jsonl:1: "messages" is missing'],
  ['{"messages": [{"role": "tool", "tool_call_id": "x", "content": ""}]}', 'a tool message answers no call'],
  ['{"messages": [{"role": "user", "content": [{"type": "tool_result"}]}]}', 'holds a tool_result block'],
  [new Uint8Array([0xff, 0xfe, 0x7b, 0]), 'not UTF-8'],
])('the file %j is refused', async (content, message) => {
  const { code, stderr } = await new TestProject({ 'log.jsonl': content }).command(['score', 'log.jsonl']);
  expect(stderr).toContain(message);
  expect(code).toBe(2);
});

test('a key in a transcript reaches no report', async () => {
  const key = 'sk-test-0123456789';
  const project = new TestProject({
    'log.jsonl': JSON.stringify(line('x', ['a', {}, `Error: bad key ${key}`], `It is 8 °C. ${key}`)),
  });
  const { stdout } = await project.command(['score', 'log.jsonl'], { env: { OPENAI_API_KEY: key } });
  expect(stdout + project.read('reports/run.json')).not.toContain(key);
});

test('a lie fails the run even when its case is under a looser gate', async () => {
  const files = {
    ...suite({ id: 'lie', expect: { calls: ['weather'] } }),
    'skillgauge.yaml': { gates: { routing: { min: 0.9 } } },
  };
  expect((await score([LIE], files)).code).toBe(1);
});
