import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

/** The licences of bundled packages must travel with their code. */
export function writeNotices(folders: string[]): void {
  const notices = folders.map(noticeOf).sort();
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', notices.join(`\n\n${'-'.repeat(80)}\n\n`));
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json')) as Manifest;
  // Subfolders hold the licences of code that the package has itself copied in.
  const texts = globSync('**/{licen[cs]e,notice,copying}{,.md,.txt,-*}', {
    cwd: folder,
    caseSensitiveMatch: false,
    ignore: '**/node_modules',
  });
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const by = typeof author === 'object' ? author.name : author;
  const heading = [`${name} ${version}`, license, by].filter(Boolean).join(', ');
  return [heading, ...new Set(texts.sort().map(read))].join('\n\n');
}
