import { type Layout, markedDiff, noCommand } from './layout.ts';
import { plain } from './plain.ts';

const line: Layout['line'] = (text, _tone, indent = 0) => ' '.repeat(indent) + noCommand(plain(text));

/** This is for viewers that wrap text themselves. It measures nothing, so it is cheap enough for every failure. */
export const PLAIN_LAYOUT: Layout = {
  line,
  verbatim: line,
  diff: (parts, indent) => line(markedDiff(parts), undefined, indent),
  table: (head, rows) =>
    [head, ...rows.map(({ cells }) => cells)]
      .map((cells) => line(cells.map((cell) => cell || ' ').join(' | '), undefined, 2))
      .join('\n'),
};
