import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';

const WRITE_CHARS = 1 << 16;

/** Text, or its pieces, so that a large file need not be held whole. */
export type Content = string | Iterable<string>;

/** Names a file that no other run, in this process or another, is writing. */
export function uniqueSuffix(): string {
  return `${process.pid}-${Math.random().toString(36).slice(2, 10)}`;
}

/** In one step, so that neither a reader nor a full disk is left with half of it. `flush` outlasts a power cut. */
export function replaceFile(path: string, content: Content, { flush = false } = {}): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${uniqueSuffix()}`;
  const descriptor = openSync(draft, 'wx', statSync(path, { throwIfNoEntry: false })?.mode);
  try {
    try {
      for (const batch of batchesOf(content)) writeFileSync(descriptor, batch);
      if (flush) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function* batchesOf(content: Content): Generator<string> {
  let batch = '';
  for (const piece of typeof content === 'string' ? [content] : content) {
    batch += piece;
    if (batch.length < WRITE_CHARS) continue;
    yield batch;
    batch = '';
  }
  yield batch;
}
