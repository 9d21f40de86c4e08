import { relative, resolve } from 'node:path';
import { counted } from '../base/format.ts';
import { formatPlace } from '../base/input-error.ts';
import { type AddCommand, linePrinter } from './io.ts';

export const addImportCommand: AddCommand = (program, io, onVerdict) => {
  const path = (text: string): string => resolve(io.cwd, text);
  program
    .command('import')
    .description("convert a benchmark's files into a suite")
    .command('bfcl')
    .description('convert questions of the Berkeley Function Calling Leaderboard')
    .argument('<questions>', 'a file of questions, one a line', path)
    .argument('[answers]', 'their possible answers; the relevance and irrelevance categories have none', path)
    .requiredOption('--out <file>', 'the suite to write: .yaml, .json or .jsonl', path)
    .action(async (questions: string, answers: string | undefined, { out }: { out: string }) => {
      const { BFCL_TAG, convertBfcl } = await import('../command/import/bfcl.ts');
      const { writeSuite } = await import('../command/import/write-suite.ts');
      const { cases, negatives, leftOut } = await convertBfcl(questions, answers, io.interrupt);
      writeSuite(out, cases, BFCL_TAG);
      const say = await linePrinter(io);
      for (const { id, reason, place } of leftOut)
        say(`${formatPlace({ ...place, file: relative(io.cwd, place.file) })}: left out ${id}: ${reason}`);
      const size = counted(cases.length, 'case');
      say(`Wrote ${size} to ${relative(io.cwd, out)}; no call is expected in ${negatives}.`);
      onVerdict('pass');
    });
};
