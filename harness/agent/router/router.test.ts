import fc from 'fast-check';
import { expect, test } from 'vitest';
import { liveProject, offeredNames, offlineProject } from '../../../mocks/project.ts';

const skill = (name, description, ...trigger_keywords) => ({ name, description, trigger_keywords });
const files = {
  'skills/main/skill.yaml': [
    skill('forecast', 'Rain and temperature ahead.', 'rain', '天气'),
    skill('smog', '查询城市空气质量', 'PM2.5'),
  ],
  'skills/travel/skill.yaml': [
    skill('bookTrain', 'Reserves a seat.', 'train', 'ticket'),
    skill('hotel', 'Finds rooms.', 'ticket'),
  ],
};

async function offers(router, users, replies = {}) {
  const cases = users.map((user) => ({ user, expect: { calls: [] } }));
  const { project, server } = await liveProject({ cases, replies, files, config: { agent: { router } } });
  await project.run(['--concurrency', '1']);
  return { server, names: offeredNames(server).map((names) => names.join()) };
}

test('keywords match whole words, plurals and Chinese, in any case or width', async () => {
  const users = ['Will it RAIN?', 'Two trains', '明天天气和ＰＭ２．５如何', 'A brainteaser'];
  expect((await offers('keywords', users)).names).toEqual(['forecast', 'bookTrain', 'forecast,smog', '']);
  const { names } = await offers({ type: 'keywords', select: 'groups', fallback: 'all' }, ['rain', 'hello']);
  expect(names).toEqual(['forecast,smog', 'forecast,smog,bookTrain,hotel']);
});

test('search ranks by names, descriptions and keywords', async () => {
  const users = ['booking', 'Is it raining?', '北京的空气怎么样', 'a room', 'zzz'];
  expect((await offers({ type: 'search', top: 1 }, users)).names).toEqual([
    'bookTrain',
    'forecast',
    'smog',
    'hotel',
    '',
  ]);
});

test('layered settles on a unique hit, and otherwise leaves the choice to the model', async () => {
  const { names, server } = await offers('layered', ['rain', 'a ticket', 'hello']);
  expect(names).toEqual(['forecast', 'bookTrain,hotel', 'forecast,smog,bookTrain,hotel']);
  expect(server.seen.map(({ body }) => body.tool_choice?.function.name)).toEqual([
    'forecast',
    undefined,
    undefined,
  ]);
});

const CASES = [
  { id: 'right', user: 'rain or a ticket', expect: { calls: ['forecast'] } },
  { id: 'model errs', user: 'a ticket', expect: { calls: ['hotel'] } },
  { id: 'router errs', user: 'rain, and is it smoggy', expect: { calls: ['smog'] } },
  { id: 'negative', user: 'hello', expect: { calls: [] } },
];

test("recall needs no model, is gated, and never counts as the model's accuracy", async () => {
  const config = { agent: { router: 'keywords' }, gates: { recall: { min: 0.9 } } };
  const { code, record } = await offlineProject(CASES, { ...files, 'skillgauge.yaml': config }).run();
  expect([code, record.metrics]).toEqual([1, {}]);
  expect(record.router).toMatchObject({
    recall: { value: 2 / 3, cases: 3 },
    missed: [{ case: 'router errs', skills: ['smog'] }],
  });
  const { library, offered, saved } = record.router.tokens;
  expect([offered > 0, saved > 0, offered + saved]).toEqual([true, true, library]);
});

test("a router's miss fails the case, but is told apart from the model's mistakes", async () => {
  const replies = ({ body }) => (body.tools ? [body.tools[0].function.name] : 'Hello.');
  const { project } = await liveProject({
    cases: CASES,
    replies,
    files,
    config: { agent: { router: 'keywords' } },
  });
  const { record, kinds } = await project.run();
  expect(['model errs', 'router errs'].map(kinds)).toEqual([['wrong-skill'], ['router-miss']]);
  expect([record.metrics.routing.value, record.router.modelRouting]).toMatchObject([
    2 / 4,
    { value: 1 / 2, cases: 2 },
  ]);
});

test('a classifier picks the group, is recorded, and is charged against the saving', async () => {
  const { project, server } = await liveProject({
    cases: CASES.slice(0, 2),
    replies: ({ body }) => (body.model === 'cheap' ? 'Travel.' : ['hotel']),
    files,
  });
  const model = { name: 'scripted', baseUrl: server.baseUrl };
  project.write({
    'skillgauge.yaml': {
      model,
      faults: false,
      agent: { router: { type: 'classifier', model: { ...model, name: 'cheap' } } },
    },
  });
  const { record } = await project.run(['--concurrency', '1']);
  expect(offeredNames(server).slice(0, 2)).toEqual([[], ['bookTrain', 'hotel']]);
  expect(record.router).toMatchObject({ recall: { value: 0.5 }, tokens: { classifier: 110 } });
  expect((await project.run(['--prune'])).record).toMatchObject({
    usage: { requests: 0, replayed: 4 },
    pruned: { removed: 0 },
  });
});

test('a classifier that answers in prose picks no group by chance', async () => {
  const replies = () => 'Travel is a fine thing to do. '.repeat(10);
  const { project } = await liveProject({
    cases: CASES.slice(1, 2),
    replies,
    files,
    config: { agent: { router: 'classifier' } },
  });
  expect((await project.run()).record.router.recall.value).toBe(0);
});

test('skills stay on offer for a follow-up that names none', async () => {
  const turns = ['rain in Oslo', 'and Rome?'].map((user) => ({ user, expect: { calls: ['forecast'] } }));
  const { record } = await offlineProject([{ turns }], {
    ...files,
    'skillgauge.yaml': 'agent: {router: keywords}',
  }).run();
  expect(record.router.recall.value).toBe(1);
});

test('search always finds a skill by its own words, whatever the script', async () => {
  const word = fc.oneof(
    fc.stringMatching(/^q[a-z]{7}$/),
    fc.stringMatching(/^[\u4e00-\u9fa5]{4}$/),
    fc.stringMatching(/^[а-я]{8}$/),
  );
  const [words] = fc.sample(fc.uniqueArray(word, { minLength: 100, maxLength: 100 }), 1);
  const project = offlineProject(
    words.map((text, index) => ({
      user: `Please: ${text.toUpperCase()}?`,
      expect: { calls: [`s${index}`] },
    })),
    {
      'skills/main/skill.yaml': words.map((text, index) => skill(`s${index}`, text)),
      'skillgauge.yaml': 'agent: {router: {type: search, top: 1}}',
    },
  );
  expect((await project.run()).record.router.missed).toEqual([]);
});
