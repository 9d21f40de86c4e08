import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineCounter, parseDocument, stringify } from 'yaml';
import { descend } from '../json.ts';
import { parseText } from './read-file.ts';

const read = (text, file = 'f.yaml') => parseText(text, file)[0];

test('values and their lines are those of another parser, in YAML and in JSON', () => {
  const style = fc.record({
    collectionStyle: fc.constantFrom('any', 'flow'),
    defaultStringType: fc.constantFrom('PLAIN', 'BLOCK_FOLDED', 'BLOCK_LITERAL', 'QUOTE_SINGLE'),
    lineWidth: fc.constantFrom(20, 80),
  });
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 3, stringUnit: 'grapheme' }), style, (value, options) => {
      for (const [file, text] of [
        ['f.yaml', stringify({ value }, options)],
        ['f.json', JSON.stringify({ value }, null, 1)],
      ]) {
        const lineCounter = new LineCounter();
        const other = parseDocument(text, { lineCounter });
        const field = read(text, file);
        expect(field.value).toEqual(other.toJS());
        for (const [path] of [...descend(field.value)].slice(1)) {
          const [{ items }, step] = [other.getIn(path.slice(0, -1), true), path.at(-1)];
          const node =
            typeof step === 'number' ? items[step] : items.find(({ key }) => key.value === step).key;
          expect(field.at(...path).place.line).toBe(lineCounter.linePos(node.range[0]).line);
        }
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  ['a: [yes, no, 2025-01-15, 010, 1_000, 12:30]', { a: ['yes', 'no', '2025-01-15', 10, '1_000', '12:30'] }],
  ['%YAML 1.1\n---\na: [yes, 010]', { a: [true, 8] }],
  ['a: &a {x: 1, y: 1}\nb: {y: 2, <<: *a}', { a: { x: 1, y: 1 }, b: { x: 1, y: 2 } }],
  [
    'a:\n  b: [\n    1,\n  ]\nc: |\n  {\n  }\nd: |\n  ]\n   x\n',
    { a: { b: [1] }, c: '{\n}\n', d: ']\n x\n' },
  ],
  ['a:\t{b:\t1,\tc: "x\ty"}\nd:\te\tf', { a: { b: 1, c: 'x\ty' }, d: 'e\tf' }],
])('%j is read as people mean it', (text, value) => {
  expect(read(text).value).toEqual(value);
});

test('a number or a flag keeps its spelling as text', () => {
  const field = read('- {id: 1.10, 7: 007}\n- [True, 0x1F, 2]');
  const paths = [
    [0, 'id'],
    [0, '7'],
    [1, 0],
    [1, 1],
    [1, 2],
  ];
  expect(paths.map((path) => field.at(...path).text())).toEqual(['1.10', '007', 'True', '0x1F', '2']);
});

test.each([
  ['a: 1\nb 2\n\nc: 3', 2, 'a key has no ": "'],
  ['a: 1\nb: [1\nc: 2', 3, 'a bracket or quote is still open'],
  ['a: [\n]\nb: text\n]', 4, 'invalid YAML'],
  ['a: 1\nb: &b Note: text', 2, 'bad indentation of a mapping entry'],
  ['a: 1\nb: !important note', 2, 'unknown scalar tag'],
  ['a: 1\nb: {{name}}', 2, 'a key is a list or a mapping'],
])('%j is refused at line %i', (text, line, cause) => {
  expect(() => read(text)).toThrow(
    expect.objectContaining({ message: expect.stringContaining(cause), place: { file: 'f.yaml', line } }),
  );
});
