import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { digest } from '../../base/digest.ts';
import { filesBeside, isAbandoned, ownFileBeside, replaceFile } from '../../base/files/write-file.ts';
import { compareText, own } from '../../base/json.ts';
import { HEADER, JOURNAL_ENDING, type Recording, readEntries, supersedes } from './recording-file.ts';

const STALE_LOCK_MS = 60_000;

export function recordingsFile(folder: string, modelName: string): string {
  const slug = modelName
    .toLowerCase()
    .replace(/[^a-z0-9._-]+/g, '-')
    .slice(-100);
  // "llama3:8b" and "llama3-8b" must not share a file, or pruning for one would empty the other.
  const suffix = slug === modelName.toLowerCase() ? '' : `-${digest(modelName).slice(0, 6)}`;
  return join(folder, `${slug}${suffix}.jsonl`);
}

/** For a journal, this is the file that it will be merged into. Any other path is returned as it is. */
export function mainFileOf(path: string): string {
  return path.endsWith(JOURNAL_ENDING) ? path.slice(0, path.lastIndexOf('.jsonl.') + '.jsonl'.length) : path;
}

/**
 * One model's recordings: a sorted file for git, and a journal for each run in progress.
 * Entries are appended to the journal as they arrive, and folded into the file at the end.
 */
export class Recordings {
  private readonly entries: Map<string, Recording>;
  private borrowed = new Map<string, Recording>();
  private journal?: { path: string; descriptor: number; entries: Recording[] };

  constructor(readonly file: string) {
    // Journals are read first, so that one that another run merges meanwhile is found in the file.
    const pending = filesBeside(this.file, JOURNAL_ENDING).flatMap(readEntries);
    this.entries = byKey(readEntries(file), pending);
  }

  get(key: string): Recording | undefined {
    return this.entries.get(key) ?? this.borrowed.get(key);
  }

  /** Also replays what another folder holds for this model, and never writes there. */
  borrowFrom(folder: string): void {
    this.borrowed = byKey([...this.borrowed.values()], readEntries(join(folder, basename(this.file))));
  }

  all(): Recording[] {
    return [...this.entries.values()];
  }

  add(entry: Recording): void {
    const replaced = this.entries.get(entry.key);
    this.adopt(replaced ? { ...entry, revision: (replaced.revision ?? 0) + 1 } : entry);
  }

  /** Takes in what was recorded elsewhere, with the revision that it has. */
  adopt(entry: Recording): void {
    const isFirst = !this.journal;
    if (!this.journal) {
      fs.mkdirSync(dirname(this.file), { recursive: true });
      const path = ownFileBeside(this.file, JOURNAL_ENDING);
      this.journal = { path, descriptor: fs.openSync(path, 'ax'), entries: [] };
    }
    this.journal.entries.push(entry);
    this.entries.set(entry.key, entry);
    // The line break comes first, so that a line cut short by a full disk cannot run into the next.
    fs.writeFileSync(this.journal.descriptor, `${isFirst ? HEADER : ''}\n${JSON.stringify(entry)}`);
  }

  /** Merges finished journals into the file, without the `stale` keys. Returns false if another run has the lock. */
  close(stale: ReadonlySet<string> = new Set()): boolean {
    const { journal } = this;
    this.journal = undefined;
    if (journal) fs.closeSync(journal.descriptor);
    const left = filesBeside(this.file, JOURNAL_ENDING).filter(
      (path) => path !== journal?.path && isAbandoned(path),
    );
    if (!journal && left.length === 0 && stale.size === 0) return true;

    return withLock(`${this.file}.lock`, () => {
      // Read again, because another run may have added to the file since this one began.
      const all = byKey(readEntries(this.file), left.flatMap(readEntries), journal?.entries ?? []);
      const kept = [...all.values()].filter(({ key }) => !stale.has(key)).sort(compareEntries);
      replaceFile(this.file, linesOf(kept), { flush: true });
      for (const path of journal ? [...left, journal.path] : left) fs.rmSync(path, { force: true });
    });
  }
}

export function byKey(...lists: Recording[][]): Map<string, Recording> {
  const entries = new Map<string, Recording>();
  for (const list of lists)
    for (const entry of list) if (supersedes(entry, entries.get(entry.key))) entries.set(entry.key, entry);
  return entries;
}

function* linesOf(entries: Recording[]): Generator<string> {
  yield `${HEADER}\n`;
  for (const entry of entries) yield `${JSON.stringify(entry)}\n`;
}

function compareEntries(a: Recording, b: Recording): number {
  return compareText(a.case, b.case) || a.sample - b.sample || a.step - b.step || compareText(a.key, b.key);
}

// Nothing waits for the lock, because the next run reads and merges a journal that is left behind.
function withLock(lock: string, action: () => void): boolean {
  const heldSince = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
  if (heldSince !== undefined && Date.now() - heldSince > STALE_LOCK_MS)
    fs.rmSync(lock, { recursive: true, force: true });
  try {
    fs.mkdirSync(lock);
  } catch (error) {
    if (own(error, 'code') === 'EEXIST') return false;
    throw error;
  }
  try {
    action();
    return true;
  } finally {
    fs.rmSync(lock, { recursive: true, force: true });
  }
}
