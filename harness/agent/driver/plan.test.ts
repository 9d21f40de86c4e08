import { expect, test } from 'vitest';
import { liveProject, offeredNames, SKILLS, toolTexts } from '../../../mocks/project.ts';

const plan = (...steps) => [['submit_plan', { steps }]];
const mocks = { a: { result: { city: 'Oslo', ids: [1, 2], wet: true } } };
const files = {
  'skills/main/skill.yaml': SKILLS.map((skill) =>
    skill.name === 'b' ? { ...skill, requires: ['a'] } : skill,
  ),
};

async function play(testCase, replies, settings = true) {
  const cases = [{ id: 'it', user: 'u', mocks, ...testCase }];
  const { project, server } = await liveProject({
    cases,
    replies: { u: replies },
    config: { agent: { plan: settings } },
    files,
  });
  return { ...(await project.run()), server };
}

test('a plan runs with references, conditions and loops, with no request between its steps', async () => {
  const calls = ['a', { weather: { city: 'Oslo' } }, { b: { x: 1 } }, { b: { x: 2 } }];
  const { code, server } = await play({ expect: { calls } }, [
    plan(
      { skill: 'a' },
      { skill: 'weather', arguments: { city: '$step1.city' }, when: { value: '$step1.wet', equals: true } },
      { skill: 'c', when: { value: '$step1.wet', equals: false } },
      { skill: 'b', forEach: '$step1.ids', arguments: { x: '$item' } },
    ),
  ]);
  expect([code, offeredNames(server)]).toEqual([0, [['submit_plan'], []]]);
});

test.each([
  [plan({ skill: 'z' }), 'step 1: there is no skill named \\"z\\"'],
  [plan({ skill: 'weather', arguments: { city: 5 } }), 'city must be string'],
  [plan({ skill: 'b' }, { skill: 'a' }), 'a must come before b'],
  [plan({ skill: 'a', arguments: { x: '$step1.id' } }), 'is not the result of an earlier step'],
  [plan({ skill: 'c' }), 'every plan must call a'],
  [plan(), 'steps must NOT have fewer than 1'],
  [['a'], 'call submit_plan once'],
])('the bad plan %j is sent back, and none of it runs', async (bad, fault) => {
  const { trial, server } = await play({ expect: { calls: ['a'] } }, [bad, plan({ skill: 'a' })], {
    required: ['a'],
  });
  expect(toolTexts(server)[0]).toContain(fault);
  expect(trial('it')).toMatchObject({ status: 'pass', turns: [{ replans: 1 }] });
});

test('a plan is sent back only so often', async () => {
  const bad = plan({ skill: 'z' });
  const { kinds, server } = await play({ expect: { calls: [] } }, [bad, bad, bad], { retries: 1 });
  expect([kinds('it'), server.seen.length]).toEqual([['bad-plan'], 2]);
});

test('a needless last step is seen, and a failed step stops the rest', async () => {
  const steps = plan({ skill: 'a' }, { skill: 'c' });
  expect((await play({ expect: { calls: ['a'] } }, [steps])).kinds('it')).toEqual(['needless-call']);
  const { code, server } = await play({ mocks: { a: { error: 'Down.' } }, expect: { never: ['c'] } }, [
    steps,
  ]);
  expect([code, toolTexts(server)[0]]).toEqual([0, expect.stringContaining('later steps were not run')]);
});

test('a reference inside text is spelt out', async () => {
  const steps = plan({ skill: 'a' }, { skill: 'c', arguments: { x: '$step1.city has $step1.ids[1].' } });
  expect((await play({ expect: { calls: ['a', { c: { x: 'Oslo has 2.' } }] } }, [steps])).code).toBe(0);
});

test('a forbidden skill counts even in a plan that was sent back', async () => {
  expect((await play({ expect: { never: ['c'] } }, [['c']])).kinds('it')).toEqual(['forbidden-call']);
});
