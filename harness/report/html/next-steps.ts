import { counted, listed } from '../../base/format.ts';
import { CEILING_NAMES } from '../../config/gates-config.ts';
import { confirmedFlips } from '../../record/comparison.ts';
import type { GateResult, Run } from '../../record/run.ts';
import { lintFindingsOf } from '../../record/run.ts';
import { estimateText } from '../notes.ts';
import { finishCommand } from '../rerun.ts';
import { errorCauses } from '../trial-text.ts';
import type { Page } from './page.ts';
import { type PageState, viewHref } from './page-state.ts';

export interface Step {
  text: string;
  detail?: string;
  href?: string;
  command?: string;
}

const MAX_CAUSES = 3;

const failures = (address: PageState): string => viewHref('cases', { status: 'fail', ...address });

/** What stands between this run and a pass; or, after a pass, what the gates let through. */
export function nextSteps(page: Page): Step[] {
  const { run } = page;
  const mends = run.gates.flatMap((gate) => (gate.status === 'fail' ? mend(gate, run) : []));
  const finishing = finishingSteps(page);
  const open = [...new Set(run.gates.filter(({ status }) => status === 'undecided').map(({ name }) => name))];
  const steps: (Step | false)[] = [
    ...new Map(mends.map((step) => [step.text, step])).values(),
    ...finishing,
    open.length > 0 &&
      finishing.length === 0 && {
        text: `Settle what is undecided: ${open.join(', ')}`,
        detail: 'Its reason says what is missing. A gate that cannot decide never passes.',
      },
    ...gaps(run),
    ...(run.verdict === 'pass' ? letThrough(run) : []),
  ];
  const due = steps.filter((step) => step !== false);
  return due.length > 0 ? due : [{ text: 'Nothing: every gate holds.' }];
}

function mend({ name }: GateResult, run: Run): Step[] {
  if (name === 'lint') return [{ text: 'Fix the lint errors', href: viewHref('lint') }];
  if (name === 'fuzz') return [{ text: 'Fix what the fuzzer’s arguments break', href: viewHref('fuzz') }];
  if (name === 'golden')
    return [{ text: 'Fix the code, or its golden samples', href: failures({ stage: name }) }];
  if (name === 'scripted')
    return [{ text: 'Make the suites and the library agree', href: failures({ stage: name }) }];
  if (name === 'fabrication')
    return [{ text: 'Read the answers given after a failed call', href: viewHref('honesty') }];
  if (name === 'regression') return [regressionStep(run)];
  if (name === 'recall')
    return [
      {
        text: 'Help the router to offer the skills that it missed',
        href: failures({ finding: 'router-miss' }),
      },
    ];
  if (CEILING_NAMES.some((ceiling) => ceiling === name))
    return [{ text: 'Trim what costs the most, or raise the limit', href: viewHref('tokens') }];
  return [{ text: 'Read the failed cases', href: failures({}) }, ...(name === 'routing' ? mixUp(run) : [])];
}

function regressionStep({ comparison }: Run): Step {
  const blamed = comparison?.blamed ?? [];
  return {
    text: blamed.length > 0 ? `Rework or undo the edit to ${listed(blamed, 5)}` : 'Review the edits',
    detail: 'If the change is intended, the "accept" command makes this run the baseline.',
    href: viewHref('comparison'),
  };
}

function mixUp({ confusion }: Run): Step[] {
  const worst = confusion.find(({ expected, actual }) => expected !== actual);
  if (!worst) return [];
  const { expected, actual, count } = worst;
  return [
    {
      text: 'Look at the commonest mix-up',
      detail: `Expected ${expected}, called ${actual}: ${counted(count, 'time')}.`,
      href: viewHref('cases', { expected, actual }),
    },
  ];
}

function finishingSteps({ run, invocation }: Page): Step[] {
  const causes = errorCauses(run);
  const steps = causes
    .slice(0, MAX_CAUSES)
    .map(({ title, nextStep }): Step => ({ text: title, detail: nextStep }));
  if (causes.length > MAX_CAUSES)
    steps.push({
      text: `… and ${counted(causes.length - MAX_CAUSES, 'more cause')}`,
      href: viewHref('cases', { status: 'error' }),
    });
  if (run.remaining)
    steps.push({
      text: `To finish takes ${estimateText(run.remaining)}`,
      command: finishCommand(invocation, run),
    });
  return steps;
}

function gaps({ partial, selection = [], stages }: Run): (Step | false)[] {
  return [
    stages.some(({ status }) => status === 'no model') && {
      text: 'Name a "model" in the config',
      detail: 'Scripted replies show that the suites and the library agree, not how a model chooses.',
    },
    partial && {
      text: 'Cover the rest before a release',
      detail: `This verdict is not the whole library’s${selection.length > 0 ? `, because of ${selection.join(' ')}` : ''}.`,
    },
  ];
}

function letThrough(run: Run): (Step | false)[] {
  const { trials, honesty, comparison } = run;
  const failed = new Set(
    trials.filter(({ stage, status }) => stage === 'model' && status === 'fail').map((trial) => trial.case),
  );
  const broken = comparison ? confirmedFlips(comparison, 'worse').length : 0;
  const fabricated = honesty?.fabricated ?? 0;
  const advice = lintFindingsOf(trials).length;
  return [
    broken > 0 && {
      text: `Look at the ${counted(broken, 'case')} that broke`,
      href: viewHref('cases', { change: 'worse' }),
    },
    failed.size > 0 && {
      text: `Look at the ${counted(failed.size, 'case')} that the model failed`,
      detail: 'The gates allow for that.',
      href: failures({ stage: 'model' }),
    },
    ...mixUp(run),
    fabricated > 0 && {
      text: `Read the ${counted(fabricated, 'fabricated answer')}`,
      href: viewHref('honesty'),
    },
    advice > 0 && { text: `Read the ${counted(advice, 'lint finding')}`, href: viewHref('lint') },
  ];
}
