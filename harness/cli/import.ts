import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { counted } from '../base/format.ts';
import { formatPlace } from '../base/input-error.ts';
import type { Verdict } from '../record/run.ts';
import { type Io, printLines } from './io.ts';

export function addImportCommand(program: Command, io: Io, onVerdict: (verdict: Verdict) => void): void {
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
      const lines = [
        ...leftOut.map(
          ({ id, reason, place }) =>
            `${formatPlace({ ...place, file: relative(io.cwd, place.file) })}: left out ${id}: ${reason}`,
        ),
        `Wrote ${counted(cases.length, 'case')} to ${relative(io.cwd, out)}; no call is expected in ${negatives}.`,
      ];
      await printLines(io, lines);
      onVerdict('pass');
    });
}
