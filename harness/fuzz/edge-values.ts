// Values at which code tends to break. Free text never starts with "/" or "~" and never holds "..", since a skill that
// takes it for a path runs in no sandbox.

export const EDGE_TEXTS = [
  '',
  ' ',
  'a',
  'two words',
  '  padded  ',
  'two  spaces',
  'a: b:c, d=e=f x.y.z-1-2 @a@b',
  '10²',
  '１２٣',
  '007',
  'MiXeD',
  '上海',
  'Zoë İstanbul ß',
  'مرحبا',
  '👩‍👧',
  "O'Brien",
  'say "hi"',
  'back\\slash',
  '100%',
  'C++ (beta',
  '[a*?',
  '{x} $1 %s',
  'a,b;c|d',
  '<b>&amp;',
  'a/b?c=d#e',
  'line one\nline two\t',
  '0',
  '-1.5',
  'null',
  'constructor',
  '__proto__',
];

export const LONG_TEXT_CHARS = 10_000;

/** Names that plain JavaScript objects already have, and others that code seldom expects. */
export const AWKWARD_KEYS = ['key', '', 'constructor', '__proto__', 'a.b', 'two words', '键', '0'];

export const EDGE_NUMBERS = [
  0,
  1,
  -1,
  2,
  10,
  100,
  0.5,
  19.99,
  0.07,
  1.1,
  -0.1,
  1e-7,
  1_000_000,
  2 ** 31,
  -(2 ** 31) - 1,
  Number.MAX_SAFE_INTEGER,
];

const DATES = [
  '2024-02-29',
  '2023-12-31',
  '2025-01-01',
  '2025-01-31',
  '2025-03-09',
  '1970-01-01',
  '1969-12-31',
  '2038-01-19',
  '1900-02-28',
  '9999-12-31',
];
const TIMES = ['00:00:00Z', '23:59:59Z', '12:00:00+05:30', '23:30:00-08:00', '08:09:07.123Z'];
const LINKS = [
  'https://example.com',
  'http://example.com:8080/a%20b/?q=1&q=2#top',
  'https://sub.example.org/a.b/c.tar.gz',
];

/** Addresses use the names and ranges that are reserved for examples. */
export const FORMAT_EDGES = new Map<string, string[]>([
  ['date', DATES],
  ['time', TIMES],
  ['date-time', DATES.map((date, index) => `${date}T${TIMES[index % TIMES.length]}`)],
  ['duration', ['P0D', 'PT1S', 'P1W', 'P1Y2M3DT4H5M6S']],
  ['email', ['a@example.com', 'First.Last+tag@mail.example.org', "o'brien@example.com"]],
  ['hostname', ['example.com', 'a-1.b.example.org', 'EXAMPLE.COM']],
  ['uri', [...LINKS, 'mailto:a@example.com', 'urn:example:1']],
  ['url', LINKS],
  ['uri-reference', [...LINKS, 'a/b', '#top', '']],
  ['iri', [...LINKS, 'https://example.com/上海']],
  ['iri-reference', [...LINKS, '上海']],
  ['idn-email', ['a@example.com']],
  ['idn-hostname', ['example.com']],
  ['regex', ['a', '', '^(a|b)+$', '\\d{2}']],
  ['uuid', ['00000000-0000-0000-0000-000000000000', 'ABCDEF01-2345-4678-89AB-CDEF01234567']],
  ['ipv4', ['192.0.2.0', '203.0.113.255']],
  ['ipv6', ['2001:db8::', '2001:0db8:0000:0000:0000:0000:0000:0001']],
]);

/** What a model sends when it ignores the format. */
export const FORMAT_MISSES = new Map<string, string[]>([
  ['date', ['tomorrow', '01/15/2025', '2025-02-30', '2025-01-15T09:30:00Z']],
  ['time', ['noon', '9:30 AM', '25:00:00Z']],
  ['date-time', ['tomorrow at 9', '2025-01-15', '2025-13-01T09:30:00Z']],
  ['duration', ['2 hours']],
  ['email', ['the team', 'a at example.com']],
  ['hostname', ['https://example.com/']],
  ['uri', ['example.com', 'the home page']],
  ['url', ['the home page']],
  ['uuid', ['12345', 'the latest one']],
  ['ipv4', ['192.0.2.256', 'example.com']],
  ['ipv6', ['192.0.2.1']],
]);
