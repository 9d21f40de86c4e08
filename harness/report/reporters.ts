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

export interface Reporter {
  name: string;
  report(): unknown;
}

export function fileReporters(run: Run, context: ReportContext, folder: string): Reporter[] {
  return Object.values(REPORTS).map(({ file, render }) => ({
    name: file,
    report() {
      // The old file goes first, so that it is not taken for this run's if writing fails.
      rmSync(join(folder, file), { force: true });
      replaceFile(join(folder, file), render(run, context));
    },
  }));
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
): Reporter[] {
  const reporters: Reporter[] = [];
  if (summary)
    reporters.push({
      name: 'the step summary',
      report: () => appendFileSync(summary, `\n${markdownReport(run, context)}`),
    });
  if (GITHUB_ACTIONS === 'true')
    reporters.push({
      name: 'the annotations',
      report: () => log.write(annotations(run, context, GITHUB_WORKSPACE)),
    });
  return reporters;
}

/** Runs every reporter even if one throws, and returns what went wrong. */
export async function reportAll(reporters: Reporter[]): Promise<string[]> {
  const problems: string[] = [];
  for (const { name, report } of reporters) {
    try {
      await report();
    } catch (error) {
      problems.push(`${name} could not be written: ${messageOf(error)}`);
    }
  }
  return problems;
}
