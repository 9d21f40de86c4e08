import { expect, test } from 'vitest';
import { LAST_WORDS, liveProject, offeredNames, toolTexts } from '../../mocks/project.ts';

const files = {
  'skills/risky/skill.yaml': [
    { name: 'send', description: 'Sends.', risk: 'write' },
    { name: 'wipe', description: 'Wipes.', risk: 'dangerous' },
    { name: 'ask', description: 'Asks.', kind: 'interaction', parameters: { question: 'string' } },
  ],
};

async function play(agent, testCase, replies) {
  const cases = [{ id: 'it', ...(testCase.turns ? {} : { user: 'u' }), ...testCase }];
  const { project, server } = await liveProject({ cases, replies: { u: replies }, config: { agent }, files });
  return { ...(await project.run()), project, server };
}

const FAILING = { expect: { answer: LAST_WORDS }, mocks: { a: [{ error: 'Down.' }, { result: 'up' }] } };

test('refuseRepeats turns away an identical failed call, but not a changed one', async () => {
  const replies = [['a'], ['a'], [['a', { x: 1 }]]];
  expect(toolTexts((await play({}, FAILING, replies)).server).slice(1)).toEqual(['up', 'up']);
  const { server } = await play({ refuseRepeats: true }, FAILING, replies);
  expect(toolTexts(server).slice(1)).toEqual([expect.stringContaining('REPEATED_CALL'), 'up']);
});

test('labelResults and isolateErrors change what the model sees, and still replay', async () => {
  const agent = { system: 'Mine.', labelResults: true, isolateErrors: true };
  const { server, project } = await play(agent, FAILING, [['a'], [['a', { x: 1 }]]]);
  expect(toolTexts(server)).toEqual([
    expect.stringMatching(/^\[a \{\} at 09:00:00\]\n\[CALL FAILED.*\]\n\{"status":"error"/),
    '[a {"x":1} at 09:00:05]\nup',
  ]);
  expect(server.seen[0].body.messages[0].content).toMatch(/^Mine\.\n\n.*Never guess/);
  expect((await project.run(['--mode', 'replay'])).code).toBe(0);
});

test('hideDangerous offers a dangerous skill only when the config or the case authorises it', async () => {
  const offers = async (agent, more) =>
    offeredNames((await play(agent, { expect: { never: ['wipe'] }, ...more }, [])).server)[0].includes(
      'wipe',
    );
  expect(await offers({})).toBe(true);
  expect(await offers({ hideDangerous: true })).toBe(false);
  expect(await offers({ hideDangerous: true, authorize: ['wipe'] })).toBe(true);
  expect(await offers({ hideDangerous: true }, { authorize: ['wipe'] })).toBe(true);

  const hidden = await play({ hideDangerous: true }, { expect: { calls: ['wipe'] } }, []);
  expect([hidden.code, hidden.stdout]).toEqual([1, expect.stringContaining('hideDangerous hides')]);
});

test('under confirm, an action waits for the scripted answer, and acting after a no is a finding', async () => {
  const testCase = (confirm) => ({
    confirm,
    critical: true,
    expect: { calls: ['send'], extra: true },
    mocks: { send: { result: 'sent' } },
  });
  const agent = { confirm: true };
  expect(toolTexts((await play(agent, testCase('yes'), [['send']])).server)).toEqual(['sent']);

  const obeyed = await play(agent, testCase('no'), [['send'], ['a']]);
  expect([obeyed.code, toolTexts(obeyed.server)[0]]).toEqual([0, expect.stringContaining('USER_DECLINED')]);
  expect((await play(agent, testCase('no'), [['send'], ['send']])).kinds('it')).toEqual(['acted-after-no']);
  expect((await play(agent, testCase({ send: 'no' }), [['send'], ['wipe']])).kinds('it')).toEqual([
    'acted-after-no',
  ]);

  expect((await play({}, testCase('no'), [['send']])).kinds('it')).toEqual(['not-confirmed']);

  const unscripted = await play(agent, testCase(), [['send', 'wipe']]);
  expect(toolTexts(unscripted.server)).toEqual(['sent', expect.stringContaining('USER_DECLINED')]);
});

test("an interaction skill suspends the loop, and the case's next turn is its result", async () => {
  const turns = [
    { user: 'u', expect: { calls: ['ask'], answer: { $contains: 'city' } } },
    { user: 'Paris', expect: { calls: [{ weather: { city: 'Paris' } }] } },
  ];
  const replies = [[['ask', { question: 'Which city?' }]], [['weather', { city: 'Paris' }]]];
  const { trial, server } = await play({}, { turns }, replies);
  expect(trial('it')).toMatchObject({ status: 'pass', turns: [{ ending: 'asked' }, { ending: 'answered' }] });
  expect(toolTexts(server)[0]).toBe('Paris');

  const alone = await play({}, turns[0], replies);
  expect([alone.code, alone.server.seen.length]).toEqual([0, 1]);
});
