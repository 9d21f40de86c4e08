import { counted } from '../../base/format.ts';
import { lintFindingsOf, type Run, type Trial } from '../../record/run.ts';
import type { ViewName } from './page-state.ts';

export interface Tab {
  name: ViewName;
  title: string;
  /** What in it went wrong. */
  alert?: string;
}

/** Lint and fuzz trials are about skills, and have views of their own. */
export function isOfCase({ stage }: Trial): boolean {
  return stage !== 'lint' && stage !== 'fuzz';
}

/** The views for which this run has something to show. */
export function tabsOf(run: Run): Tab[] {
  const { trials, comparison, confusion, skills, honesty, tokens, usage, router } = run;
  const failed = new Set(
    trials.filter((trial) => isOfCase(trial) && trial.status === 'fail').map((trial) => trial.case),
  );
  const [lint, fuzz] = [
    trials.filter(({ stage }) => stage === 'lint'),
    trials.filter(({ stage }) => stage === 'fuzz'),
  ];
  const errors = lintFindingsOf(lint).filter(({ severity }) => severity === 'error');
  const regressions = comparison?.shifts.filter(({ direction }) => direction === 'worse') ?? [];
  const tabs: (Tab | false | undefined)[] = [
    { name: 'overview', title: 'Overview' },
    trials.some(isOfCase) && { name: 'cases', title: 'Cases', alert: some(failed.size, 'failed') },
    comparison && { name: 'comparison', title: 'Comparison', alert: some(regressions.length, 'worse') },
    confusion.length > 0 && { name: 'routing', title: 'Routing' },
    honesty && { name: 'honesty', title: 'Honesty', alert: some(honesty.fabricated, 'fabricated') },
    skills.length > 0 && { name: 'skills', title: 'Skills' },
    Boolean(tokens || router?.tokens || usage.requests + usage.replayed > 0) && {
      name: 'tokens',
      title: 'Tokens',
    },
    fuzz.length > 0 && {
      name: 'fuzz',
      title: 'Fuzz',
      alert: some(fuzz.filter(({ status }) => status === 'fail').length, 'failed'),
    },
    lint.length > 0 && { name: 'lint', title: 'Lint', alert: some(errors.length, 'error', 'errors') },
  ];
  return tabs.filter((tab) => typeof tab === 'object');
}

function some(count: number, word: string, plural = word): string | undefined {
  return count > 0 ? counted(count, word, plural) : undefined;
}
