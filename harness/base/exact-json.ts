import { visit } from 'jsonc-parser';
import { exactNumber, keepDigits } from './big-numbers.ts';
import { excessOf, parseJson, valueAt } from './json.ts';

/** Like `parseJson`, but whole numbers over 2^53 keep their digits. */
export function parseExactJson(text: string): unknown {
  return withDigitsFrom(text, parseJson(text));
}

/** `value` was parsed from `text`. JSON.parse does not say how a number was written, so the text is read again. */
export function withDigitsFrom(text: string, value: unknown): unknown {
  if (!/[:,[/\s]-?\d{16}/.test(text) || typeof value !== 'object' || excessOf(value)) return value;
  visit(text, {
    onLiteralValue(literal: unknown, offset, length, _line, _column, pathOf) {
      if (typeof literal !== 'number' || length < 16) return;
      const path = pathOf();
      const [key = '', holder] = [path.pop(), valueAt(value, path)];
      if (typeof holder === 'object' && holder !== null)
        keepDigits(holder, key, exactNumber(literal, text.slice(offset, offset + length)));
    },
  });
  return value;
}
