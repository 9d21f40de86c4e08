import { appendFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type FileContent, replaceFile } from '../base/files/write-file.ts';
import { messageOf } from '../base/input-error.ts';
import type { Environment } from '../base/secrets.ts';
import type { Run } from '../record/run.ts';
import { annotations } from './github/annotations.ts';
import { HTML_FILE, htmlReport } from './html/html.ts';
import { junitReport } from './junit/junit.ts';
import { markdownReport } from './markdown/markdown.ts';
import type { ReportContext } from './report-context.ts';

/** What every run leaves beside its record. */
export const REPORTS = {
  html: { file: HTML_FILE, render: htmlReport },
  junit: { file: 'junit.xml', render: junitReport },
  markdown: { file: 'summary.md', render: markdownReport },
} satisfies Record<string, { file: string; render(run: Run, context: ReportContext): FileContent }>;

/** Each function writes a report. Its key is what a warning calls that report. */
type Reporters = Record<string, () => unknown>;

/** Writes the reports' files, then the `others`. One that throws stops no other. Returns what went wrong. */
export async function writeReports(
  run: Run,
  context: ReportContext,
  folder: string,
  others?: Reporters,
): Promise<string[]> {
  const files: Reporters = {};
  for (const { file, render } of Object.values(REPORTS))
    files[file] = () => {
      // The old file goes first, so that it is not taken for this run's if writing fails.
      rmSync(join(folder, file), { force: true });
      replaceFile(join(folder, file), render(run, context));
    };
  const problems: string[] = [];
  for (const [name, write] of Object.entries({ ...files, ...others })) {
    try {
      await write();
    } catch (error) {
      problems.push(`${name} could not be written: ${messageOf(error)}`);
    }
  }
  return problems;
}

/** Called before a run, so that one that breaks down leaves no earlier pass for CI to pick up. */
export function clearReports(folder: string): void {
  for (const path of Object.values(REPORTS).map(({ file }) => join(folder, file)))
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) rmSync(path);
}

export function githubReporters(
  run: Run,
  context: ReportContext,
  { GITHUB_STEP_SUMMARY: summary, GITHUB_ACTIONS, GITHUB_WORKSPACE }: Environment,
  log: { write(text: string): unknown },
): Reporters {
  const reporters: Reporters = {};
  if (summary)
    reporters['the step summary'] = () => appendFileSync(summary, `\n${markdownReport(run, context)}`);
  if (GITHUB_ACTIONS === 'true')
    reporters['the annotations'] = () => log.write(annotations(run, context, GITHUB_WORKSPACE));
  return reporters;
}
