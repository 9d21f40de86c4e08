import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { liveProject, TestProject } from '../../mocks/project.ts';

const SUITE = { 'suites/suite.yaml': { cases: [{ user: 'hi', expect: { calls: [] } }] } };
const SCHEMA = { type: 'object', properties: { q: { type: 'string' } }, required: ['q'] };
const FIND = { name: 'find', description: 'Finds.' };
const FLAT = { ...FIND, parameters: { q: { type: 'string', required: true } } };

async function toolsSent(files) {
  const cases = [{ user: 'hi', expect: { calls: [] } }];
  const { project, server } = await liveProject({ cases, replies: {}, config: { skills: 'lib' }, files });
  expect((await project.run()).stderr).toBe('');
  return server.seen[0].body.tools.map((tool) => tool.function);
}

describe('every format shows the model the same tool', () => {
  test.each([
    ['flat', 'lib/g/skill.yaml', FLAT],
    [
      'flat list',
      'lib/g/skill.yaml',
      { ...FIND, parameters: [{ name: 'q', type: 'string', required: true }] },
    ],
    ['JSON Schema', 'lib/g/Skill.YML', { ...FIND, parameters: SCHEMA }],
    [
      'flat, with a required list',
      'lib/g/skill.yaml',
      { ...FIND, parameters: { q: { type: 'string' }, required: ['q'] } },
    ],
    ['a list', 'lib/g/skill.yaml', [FLAT]],
    ['skills:', 'lib/g/skill.yaml', { skills: [FLAT] }],
    ['another file name', 'lib/find.yaml', FLAT],
    ['registry', 'lib/registry.json', { version: 1, skills: [FLAT] }],
    ['registry by name', 'lib/registry.json', { find: { description: 'Finds.', parameters: SCHEMA } }],
    ['OpenAI chat', 'lib/x.json', [{ type: 'function', function: { ...FIND, parameters: SCHEMA } }]],
    ['OpenAI responses', 'lib/x.json', { tools: [{ type: 'function', ...FIND, parameters: SCHEMA }] }],
    ['Anthropic', 'lib/x.json', [{ ...FIND, input_schema: SCHEMA }]],
    ['MCP', 'lib/x.json', { name: 'server', tools: [{ ...FIND, inputSchema: SCHEMA }] }],
  ])('%s', async (_name, path, content) => {
    const unrelated = { 'lib/package.json': FIND, 'lib/g/data.json': [{ id: 1 }] };
    expect(await toolsSent({ [path]: content, ...unrelated })).toEqual([{ ...FIND, parameters: SCHEMA }]);
  });
});

test('documents of one file all load, and a skill.yaml wins over the registry', async () => {
  const tools = await toolsSent({
    'lib/g/skill.yaml': 'name: one\ndescription: New.\n---\nname: two\ndescription: Two.\n---\n',
    'lib/registry.json': [{ name: 'one', description: 'Old.' }, FIND],
  });
  expect(tools.map(({ name, description }) => `${name} ${description}`)).toEqual([
    'one New.',
    'two Two.',
    'find Finds.',
  ]);
});

test('an API tool needs no description', async () => {
  const tools = await toolsSent({ 'lib/tools.json': [{ function: { name: 'bare', description: '' } }] });
  expect(tools).toEqual([{ name: 'bare', parameters: { type: 'object', properties: {} } }]);
});

test('flat parameters may be named like keywords, and nest', async () => {
  const parameters = {
    type: { type: 'string', required: true },
    properties: {
      type: 'array',
      items: { type: 'object', properties: { id: { type: 'integer', required: true } } },
    },
  };
  const [tool] = await toolsSent({ 'lib/skill.yaml': { ...FIND, parameters } });
  expect(tool.parameters).toEqual({
    type: 'object',
    required: ['type'],
    properties: {
      type: { type: 'string' },
      properties: {
        type: 'array',
        items: { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] },
      },
    },
  });
});

describe('a bad definition exits 2 at its line', () => {
  const head = 'name: x\ndescription: X.\n';
  test.each([
    [
      `${head}parameters:\n  q:\n    type: strng`,
      ':5: broken schema: "strng" is not a JSON Schema type\n  Did you mean "string"?',
    ],
    [`${head}parameters:\n  type: object\n  required: q`, ':5: broken schema: "required" must be array'],
    [`${head}parameters:\n  type: array`, ':4: broken schema: parameters must have "type: object"'],
    [
      `${head}parameters:\n  q:\n    $ref: "#/$defs/gone"`,
      ':5: broken schema: "#/$defs/gone" points to nothing',
    ],
    [`${head}parameters:\n  q: {$ref: "other.json"}`, ":3: broken schema: can't resolve reference"],
    [`${head}parameters:\n  q:\n    pattern: "("`, ':5: Invalid regular expression'],
    [
      `${head}returns: {type: object, minProperties: many}`,
      ':3: broken schema: "minProperties" must be integer',
    ],
    [`${head}paramters: {}`, ':3: unknown key "paramters"\n  Did you mean "parameters"?'],
    [`${head}risk: high`, ':3: "risk" cannot be "high"\n  Use one of: read, write, dangerous.'],
    [`${head}parameters:\n  type: object\n  q: {type: string}`, ':5: broken schema: "q" is not a keyword'],
    ['name: x', ':1: "description" is missing'],
    ['', ':1: the file holds no skill'],
    [`${head}---\n${head}`, ':4: duplicate skill name "x", first given at skills/g/skill.yaml:1'],
  ])('%j', async (content, message) => {
    const { code, stderr } = await new TestProject({ 'skills/g/skill.yaml': content, ...SUITE }).run();
    expect(stderr).toContain(`skills/g/skill.yaml${message}`);
    expect(code).toBe(2);
  });

  test('in JSON', async () => {
    const tools = [
      FIND,
      { name: 'y', input_schema: { type: 'object', properties: { q: { type: 'text' } } } },
    ];
    const project = new TestProject({ 'skills/tools.json': tools, ...SUITE });
    expect((await project.run()).stderr).toContain('skills/tools.json:12: broken schema');
    project.write({ 'skills/tools.json': '[\n{"name": "a"\n"description": "b"}]' });
    expect((await project.run()).stderr).toContain('skills/tools.json:3: invalid JSON: comma expected');
  });
});

test('any set of names reaches the model as legal names, and maps back', async () => {
  const name = fc.oneof(
    fc.constantFrom(
      'a.b',
      'a_b',
      'a&b',
      '天气',
      '空气',
      '1st',
      '__proto__',
      'x'.repeat(70),
      `${'x'.repeat(70)}y`,
    ),
    fc.string({ minLength: 1 }).filter((text) => text === text.trim()),
  );
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(name, { minLength: 1 }), async (names) => {
      const { project, server } = await liveProject({
        cases: names.map((skill, index) => ({ user: `${index}`, expect: { calls: [skill] } })),
        replies: ({ user, body }) => [body.tools[Number(user)].function.name],
        files: { 'skills/main/skill.yaml': names.map((skill) => ({ name: skill, description: 'D.' })) },
      });
      const { record } = await project.run();
      expect(record.metrics.routing.value).toBe(1);
      for (const tool of server.seen[0].body.tools)
        expect(tool.function.name).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
    }),
    { numRuns: 25 },
  );
});

test("a file with cases beside a skill is that skill's own suite", async () => {
  const project = new TestProject({
    'skills/g/tools.json': [FLAT],
    'skills/g/tests/cases.yaml': { cases: [{ id: 'own', user: 'u', expect: { calls: ['find'] } }] },
  });
  expect((await project.run()).trial('own').status).toBe('pass');
});
