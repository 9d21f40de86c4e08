import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { glob } from '../../base/files/find-files.ts';
import { InputError } from '../../base/input-error.ts';
import { groupBy } from '../../base/lists.ts';
import { holdsRecordings, JOURNAL_ENDING, type Recording, readEntries } from './recording-file.ts';
import { listOf, mainFileOf, Recordings } from './recordings.ts';
import { put, replaces, variantsIn } from './variants.ts';

export interface Merged {
  file: string;
  added: number;
  replaced: number;
}

/** Adds the recordings in these files and folders to those in `folder`. Nothing is written unless all can be read. */
export function mergeRecordings(sources: string[], folder: string): Merged[] {
  const files = sources.flatMap(recordingsIn);
  if (files.length === 0)
    throw new InputError('no recordings were found there', "Name the shards' recordings folders.");
  return [...groupBy(files, (file) => basename(mainFileOf(file)))]
    .map(([name, own]) => {
      const recordings = new Recordings(join(folder, name));
      return { recordings, newer: newerIn(own, recordings) };
    })
    .map(({ recordings, newer }) => {
      const replaced = newer.filter((entry) =>
        recordings.variantsOf(entry.key).some((own) => replaces(entry, own)),
      ).length;
      for (const entry of newer) recordings.adopt(entry);
      recordings.close();
      return { file: recordings.file, added: newer.length - replaced, replaced };
    });
}

/** Every shard also carries the recordings that it started from, which may since have been replaced. */
function newerIn(files: string[], ours: Recordings): Recording[] {
  return listOf(variantsIn(...files.map(readEntries))).filter((entry) => {
    const own = ours.variantsOf(entry.key);
    return put(variantsIn(own), entry) && !own.some((one) => JSON.stringify(one) === JSON.stringify(entry));
  });
}

function recordingsIn(path: string): string[] {
  const nextStep = "Name a shard's recordings folder.";
  if (!existsSync(path)) throw new InputError('there is no such file or folder', nextStep, { file: path });
  // An artifact may hold suites and an audit log too.
  if (statSync(path).isDirectory())
    return glob(['**/*.jsonl', `**/*.jsonl.*${JOURNAL_ENDING}`], path, { dot: true }).filter(holdsRecordings);
  if (holdsRecordings(path)) return [path];
  throw new InputError('this file holds no recordings', nextStep, { file: path });
}
