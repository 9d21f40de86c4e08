import { expect, test } from 'vitest';
import { liveProject } from '../../../mocks/project.ts';

const NEW =
  "Weather, and smog: it's #1 for haze, rain and wind, now and for up to three days ahead, anywhere.";
const FILE = 'skills/main/skill.yaml';
const SKILLS = '- name: weather\n  description: The forecast.\n- name: air\n  description: Air quality.\n';
const casesOf = (word, skill, count) =>
  Array.from({ length: count }, (_item, at) => ({ user: `${word} ${at}`, expect: { calls: [skill] } }));
const CASES = [...casesOf('umbrella', 'weather', 8), ...casesOf('pollen', 'air', 8)];

/** A scripted model that picks `weather` when `isDrawn` says so, and rewrites any description as NEW. */
const setUp = (isDrawn, { cases = CASES, files, config } = {}) =>
  liveProject({
    cases,
    config,
    files: { [FILE]: SKILLS, ...files },
    replies: ({ user, body }) => {
      const weather = body.tools?.find((tool) => tool.function.name === 'weather');
      return weather ? [isDrawn(weather.function.description ?? '', user) ? 'weather' : 'air'] : `"${NEW}"`;
    },
  });
const byWord = (description, user) => description.includes(/umbrella|pollen/.exec(user)[0]);
const byRewrite = (description, user) => description === NEW && user.startsWith('umbrella');
const tuned = async (project, ...args) => {
  const { stdout, code } = await project.command(['tune', 'weather', '--json', ...args]);
  return { ...JSON.parse(stdout), code };
};

test('a sentence built from the misses is proposed, shown, and written only with --write', async () => {
  const { project } = await setUp(byWord);
  const { stdout, code } = await project.command(['tune', 'weather']);
  expect([code, project.read(FILE)]).toEqual([0, SKILLS]);
  expect(stdout).toContain('gains a net +4 of 8 held-out cases');
  expect(stdout).toContain('The forecast. {+Use it, not air, for requests about umbrella.+}');
  expect((await tuned(project, '--write')).usage.requests).toBe(0);
  expect((await project.run()).code).toBe(0);
});

test('a boundary turns away what the skill stole', async () => {
  const { project } = await setUp(
    (description, user) => user.startsWith('umbrella') || !/Not for.*pollen/.test(description),
  );
  const { outcome, picked } = await tuned(project);
  expect([outcome, picked.description]).toEqual([
    'better',
    'The forecast. Not for requests about pollen; use air for those.',
  ]);
});

test('held-out cases meet only the current and the picked description, and never the writer', async () => {
  const { project, server } = await setUp(byRewrite);
  const { heldOut, picked } = await tuned(project);
  expect(picked).toMatchObject({ source: 'rewrite', description: NEW });
  const users = heldOut.flips.map((flip) => flip.case);
  const met = server.seen.filter(({ user }) => users.some((text) => user.includes(text)));
  expect(new Set(met.map(({ body }) => body.tools?.[0].function.description))).toEqual(
    new Set(['The forecast.', NEW]),
  );
});

test('it cannot win by stealing', async () => {
  const { project } = await setUp((description) => description !== 'The forecast.');
  expect(await tuned(project, '--write')).toMatchObject({ outcome: 'nothing better', code: 0 });
  expect(project.read(FILE)).toBe(SKILLS);
});

test('nor by stealing one case in each half', async () => {
  const cases = [
    ...casesOf('umbrella', 'weather', 12),
    ...casesOf('umbrella shop', 'air', 2),
    ...casesOf('pollen', 'air', 4),
  ];
  expect((await tuned((await setUp(byWord, { cases })).project)).outcome).toBe('nothing better');
  const { project } = await setUp(byWord, { cases, config: { gates: { regression: { cases: 2 } } } });
  expect(await tuned(project)).toMatchObject({
    outcome: 'not better',
    harms: 'it breaks 2 cases of other skills',
  });
});

test('a description that only learns the picking cases is not written', async () => {
  const { project } = await setUp((description, user) => description.includes(`"${user}"`));
  expect(await tuned(project, '--write')).toMatchObject({ outcome: 'not better', picked: { gain: 2 } });
  expect(project.read(FILE)).toBe(SKILLS);
});

test('it says when there is nothing to mend, too little to go on, or no reply', async () => {
  const sound = await setUp((_description, user) => user.startsWith('umbrella'));
  expect(await tuned(sound.project, '--mode', 'replay')).toMatchObject({ outcome: 'undecided', code: 3 });
  expect(await tuned(sound.project)).toMatchObject({ outcome: 'no mistakes', code: 0 });
  expect((await sound.project.command(['tune', 'wether'])).stderr).toContain('Did you mean "weather"?');
  const { project, server } = await setUp(byWord, { cases: CASES.slice(5) });
  expect((await project.command(['tune', 'weather'])).stdout).toContain('TOO FEW CASES  weather has 3 cases');
  expect(server.seen).toEqual([]);
});

const AIR = '- {name: air, description: Air quality.}\n';
const FOLDED =
  "Weather, and smog: it's #1 for haze, rain and wind, now and for up to three\n    days ahead, anywhere.";
test.each([
  [
    'plain',
    `# Ours\n- name: weather\n  description: OLD   # why\n\n${AIR}`,
    'The forecast.',
    JSON.stringify(NEW),
  ],
  ['wrapped plain', `- name: weather\n  description:\n    OLD\n${AIR}`, 'The\n    forecast.', `"${FOLDED}"`],
  [
    'quoted',
    `- {name: weather,  description: OLD}\n${AIR}`,
    "'The forecast.'",
    `'${NEW.replace("'", "''")}'`,
  ],
  [
    'folded',
    `- name: weather\n  description: >- # why\n    OLD\n\n  risk:   read\n${AIR}`,
    'The\n    forecast.',
    FOLDED,
  ],
  [
    'literal',
    `name: air\ndescription: Air.\n---\nname: weather\ndescription: |\n  OLD\n# end\n`,
    'The forecast.',
    NEW,
  ],
  [
    'BOM and CRLF',
    `\ufeff- name: weather\r\n  description: >\r\n    OLD\r\n${AIR}`,
    'The forecast.',
    FOLDED.replace('\n', '\r\n'),
  ],
])('--write keeps the rest of a %s file', async (_style, layout, before, after) => {
  const { project } = await setUp(byRewrite, { files: { [FILE]: layout.replace('OLD', before) } });
  await tuned(project, '--write');
  expect(project.read(FILE)).toBe(layout.replace('OLD', after));
});

test('--write keeps the rest of a JSON tool list', async () => {
  const layout =
    '[\n\t// ours\n\t{"type": "function", "function": {"name": "weather",  "description": OLD}},\n]';
  const files = { [FILE]: AIR, 'skills/tools.json': layout.replace('OLD', '"The forecast."') };
  const { project } = await setUp(byRewrite, { files });
  await tuned(project, '--write');
  expect(project.read('skills/tools.json')).toBe(layout.replace('OLD', JSON.stringify(NEW)));
});

test('--write refuses a description that another skill shares', async () => {
  const shared = '- {name: weather, description: &text The forecast.}\n- {name: air, description: *text}\n';
  const { project } = await setUp(byRewrite, { files: { [FILE]: shared } });
  const { code, stderr, stdout } = await project.command(['tune', 'weather', '--write']);
  expect([code, project.read(FILE)]).toEqual([2, shared]);
  expect(stderr).toContain('cannot be replaced alone');
  expect(stdout).toContain('BETTER');
});
