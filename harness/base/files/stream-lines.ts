import { createReadStream } from 'node:fs';
import { InputError } from '../input-error.ts';
import { own } from '../json.ts';
import type { Field } from './field.ts';
import { parseJsonDocument } from './parse-json.ts';
import { notUtf8, refuseDeep, unreadable } from './read-file.ts';

const MAX_LINE_MIB = 16;

/** Reads JSON Lines of any length, holding one line at a time. */
export async function* streamJsonLines(file: string, interrupt: AbortSignal): AsyncGenerator<Field> {
  let number = 0;
  for await (const line of linesOf(file)) {
    if (interrupt.aborted) return;
    const place = { file, line: ++number };
    if (line.length > MAX_LINE_MIB * 2 ** 20)
      throw new InputError(
        `the line is over ${MAX_LINE_MIB} MiB`,
        'Give each JSON value a line of its own.',
        place,
      );
    const document = parseJsonDocument(line, file, number);
    if (document?.given) yield refuseDeep(document);
  }
}

async function* linesOf(file: string): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let pending = '';
  try {
    for await (const chunk of createReadStream(file)) {
      const [first, ...rest] = decoder.decode(chunk, { stream: true }).split(/\n|\r(?=[^\n])/);
      pending += first;
      for (const line of rest) {
        yield pending;
        pending = line;
      }
      if (pending.length > MAX_LINE_MIB * 2 ** 20) break;
    }
  } catch (error) {
    throw own(error, 'syscall') ? unreadable(file, error) : notUtf8(file);
  }
  yield pending;
}
