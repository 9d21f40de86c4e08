import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { refuseForeignFile } from '../base/files/own-file.ts';
import { type FileContent, replaceFile } from '../base/files/write-file.ts';
import { InputError, messageOf } from '../base/input-error.ts';
import type { Environment } from '../base/secrets.ts';
import type { Run } from '../record/run.ts';
import { annotations } from './github/annotations.ts';
import { HTML_FILE, htmlReport } from './html/html.ts';
import { junitReport } from './junit/junit.ts';
import { markdownReport } from './markdown/markdown.ts';
import type { ReportContext } from './report-context.ts';

interface Report {
  file: string;
  /** Tells a file that any version of skillgauge wrote from one of the user's own. */
  opening: RegExp;
  render(run: Run, context: ReportContext): FileContent;
}

/** What every run leaves beside its record. */
export const REPORTS = {
  html: {
    file: HTML_FILE,
    opening: /<title>(PASS|FAIL|UNDECIDED)[^<]* · skillgauge<\/title>/,
    render: htmlReport,
  },
  junit: {
    file: 'junit.xml',
    opening: /^<\?xml[^>]*>\s*<testsuites name="skillgauge" tests=/,
    render: junitReport,
  },
  markdown: {
    file: 'summary.md',
    opening: /^## \S+ skillgauge: (PASS|FAIL|UNDECIDED)/,
    render: markdownReport,
  },
} satisfies Record<string, Report>;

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
  for (const { file, opening, render } of Object.values(REPORTS))
    files[file] = () => {
      refuseForeignFile(join(folder, file), opening, 'reports');
      // The old file goes first, so that it is not taken for this run's if writing fails.
      rmSync(join(folder, file), { force: true });
      replaceFile(join(folder, file), render(run, context));
    };
  const problems: string[] = [];
  for (const [name, write] of Object.entries({ ...files, ...others })) {
    try {
      await write();
    } catch (error) {
      const nextStep = error instanceof InputError ? `. ${error.nextStep}` : '';
      problems.push(`${name} could not be written: ${messageOf(error)}${nextStep}`);
    }
  }
  return problems;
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
