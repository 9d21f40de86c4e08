import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { own } from '../json.ts';

const WRITE_CHARS = 1 << 16;
const DRAFT_ENDING = '.skillgauge-draft';

/** Text, or its pieces, so that a large file need not be held whole. */
export type FileContent = string | Iterable<string>;

/** A file name beside `path` that no other run, in this process or another, uses. Such names sort by age. */
export function ownFileBeside(path: string, ending: string): string {
  return `${path}.${Date.now()}-${process.pid}-${Math.random().toString(36).slice(2, 10)}${ending}`;
}

/** The files that any run named with `ownFileBeside`, oldest first. */
export function filesBeside(path: string, ending: string): string[] {
  const folder = dirname(path);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith(`${basename(path)}.`) && name.endsWith(ending))
    .sort()
    .map((name) => join(folder, name));
}

/** Whether the process that named this file with `ownFileBeside` has ended. */
export function isAbandoned(file: string): boolean {
  try {
    return !process.kill(Number(/-(\d+)-\w+\.[\w-]+$/.exec(file)?.[1]), 0);
  } catch (error) {
    return own(error, 'code') !== 'EPERM';
  }
}

/** A file to write and then rename to `path`. It also deletes those that killed runs left behind. */
export function temporaryFileFor(path: string): string {
  for (const draft of filesBeside(path, DRAFT_ENDING).filter(isAbandoned)) rmSync(draft, { force: true });
  return ownFileBeside(path, DRAFT_ENDING);
}

/** Replaces the file atomically, so that it is never half written. With `flush`, it survives a power cut. */
export function replaceFile(path: string, content: FileContent, { flush = false } = {}): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = temporaryFileFor(path);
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

export function* batchesOf(content: FileContent): Generator<string> {
  let batch = '';
  for (const piece of typeof content === 'string' ? [content] : content) {
    batch += piece;
    if (batch.length < WRITE_CHARS) continue;
    yield batch;
    batch = '';
  }
  yield batch;
}
