import { spawnSync } from 'node:child_process';
import { test as anyTest, expect } from 'vitest';
import { TestProject } from '../../mocks/project.ts';

// `npm test` needs only Node, but CI must not pass over these.
const test = anyTest.skipIf(!process.env.CI && spawnSync('python3', ['-V']).status !== 0);

const skill = (name, more) => ({ name, description: 'D.', risk: 'read', retry: 0, ...more });

function pythonProject(files, config) {
  return new TestProject({ 'skillgauge.yaml': { execute: ['read'], ...config }, ...files });
}

async function golden(project) {
  const { record, stderr } = await project.run(['--only', 'golden']);
  expect(stderr).toBe('');
  return record.trials.map(({ status, findings, error }) => error?.message ?? findings[0]?.message ?? status);
}

test('a library runs with one execute line: imports of every kind, async, prints and defaults', async () => {
  const project = pythonProject({
    'shared_settings.py': 'UNIT = "°C"',
    'skills/common.py': 'FACTOR = 2',
    'skills/calendar/skill.yaml': skill('days', { parameters: { n: { type: 'integer', default: 3 } } }),
    'skills/calendar/helpers.py': 'NAME = "calendar"',
    'skills/calendar/implementation.py': `
import asyncio, calendar, os
import helpers
from ..common import FACTOR
from shared_settings import UNIT
print("imported", end="")
async def days(n):
    os.write(1, b"raw")
    await asyncio.sleep(0)
    return [n * FACTOR, helpers.NAME, UNIT, calendar.isleap(2028)]`,
    'skills/calendar/tests/g.yaml': [{ result: [6, 'calendar', '°C', true] }],
    'skills/my-pkg.v2/skill.yaml': skill('other', { execute: 'code.py:fetch' }),
    'skills/my-pkg.v2/__init__.py': '',
    'skills/my-pkg.v2/helpers.py': 'NAME = "other"',
    'skills/my-pkg.v2/code.py': `
import dataclasses, datetime, helpers
from .helpers import NAME
@dataclasses.dataclass
class Row:
    day: datetime.date
    value: float
def fetch():
    return {"names": [NAME, helpers.NAME], "row": Row(datetime.date(2027, 1, 2), float("nan"))}`,
    'skills/my-pkg.v2/tests/g.yaml': [
      { result: { names: ['other', 'other'], row: { day: '2027-01-02', value: null } } },
    ],
  });
  expect(await golden(project)).toEqual(['pass', 'pass']);
  expect(project.has('skills/calendar/__pycache__')).toBe(false);
});

test('a busy loop, exception, exit or prompt ends that call only, and the worker stays warm', async () => {
  const samples = [
    { arguments: { how: 'spin' }, error: 'TIMEOUT' },
    { arguments: { how: 'raise' }, error: 'ValueError: no' },
    { arguments: { how: 'exit' }, error: 'SystemExit' },
    { arguments: { how: 'die' }, error: 'exit code 9' },
    { arguments: { how: 'ask' }, error: 'EOFError' },
    {
      before: [{ arguments: { how: 'count' } }],
      arguments: { how: 'count' },
      result: { $schema: { minimum: 2 } },
    },
  ];
  const project = pythonProject({
    'skills/g/skill.yaml': skill('s', { timeout: 1, parameters: { how: 'string' } }),
    'skills/g/implementation.py': `
import os, sys
count = 0
def s(how):
    global count
    while how == "spin": pass
    if how == "raise": raise ValueError("no")
    if how == "exit": sys.exit(0)
    if how == "die": os._exit(9)
    if how == "ask": input()
    count += 1
    return count`,
    'skills/g/tests/g.yaml': samples,
  });
  expect(await golden(project)).toEqual(samples.map(() => 'pass'));
});

test('a missing package or interpreter is named', async () => {
  const files = {
    'skills/g/skill.yaml': skill('s'),
    'skills/g/implementation.py': 'import not_installed',
    'skills/g/tests/g.yaml': [{ result: 1 }],
  };
  expect(await golden(pythonProject(files))).toEqual([
    expect.stringContaining("No module named 'not_installed'"),
  ]);
  expect(await golden(pythonProject(files, { python: 'venv/bin/python' }))).toEqual([
    expect.stringMatching(/venv.bin.python ENOENT/),
  ]);
});

test.each([['.'], ['evals']])(
  'with the config in %s, a module is one module under every import, and hides no standard one',
  async (folder) => {
    const project = new TestProject({
      [`${folder}/skillgauge.yaml`]: {
        execute: ['read'],
        skills: folder === '.' ? 'skills' : '../skills',
        reports: folder === '.' ? 'reports' : '../reports',
      },
      'skills/errors.py': 'class NotFound(Exception): pass',
      'skills/web/http.py': '',
      'skills/web/skill.yaml': skill('get-page', { execute: 'implementation:get_page' }),
      'skills/web/implementation.py': `
import datetime, enum, http.client, uuid
from skills.errors import NotFound
from .. import errors
class Kind(enum.Enum):
    PAGE = "page"
def get_page():
    return [NotFound is errors.NotFound, Kind.PAGE, len(str(uuid.uuid4())), {datetime.date(2027, 1, 2): uuid.UUID(int=0)}]`,
      'skills/web/tests/g.yaml': [{ result: [true, 'page', 36, { '2027-01-02': { $regex: '^0000' } }] }],
    });
    expect(
      (await project.run(['--only', 'golden', '--config', `${folder}/skillgauge.yaml`])).trial('get-page#1')
        .findings,
    ).toEqual([]);
    expect(JSON.parse(project.read('reports/run.json')).verdict).toBe('pass');
  },
);

test("a database opened on import is each sample's own", async () => {
  const samples = Array.from({ length: 12 }, () => ({ result: 1 }));
  const project = pythonProject(
    {
      'skills/g/skill.yaml': skill('add', { risk: 'write' }),
      'skills/g/store.py': 'log = open("todos.db", "a+")',
      'skills/g/implementation.py':
        'from . import store\ndef add():\n    store.log.write("+")\n    return store.log.tell()',
      'skills/g/tests/g.yaml': samples,
    },
    { execute: ['write'] },
  );
  expect([await golden(project), project.has('todos.db')]).toEqual([samples.map(() => 'pass'), false]);
});
