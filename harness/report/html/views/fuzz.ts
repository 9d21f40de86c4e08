import type { Trial } from '../../../record/run.ts';
import { fuzzNotes, goldenSample, SAMPLE_ADVICE } from '../../fuzz-text.ts';
import { rerunCommand } from '../../rerun.ts';
import { type Content, html, type Markup } from '../markup.ts';
import type { Page } from '../page.ts';
import type { PageState } from '../page-state.ts';
import { paged } from '../pager.ts';
import { card, chip, copyable, findingList, icon, noteList, numbers, placeText, table } from '../widgets.ts';

export function fuzzView(page: Page, address: PageState): Content {
  const trials = page.run.trials.filter(({ stage }) => stage === 'fuzz');
  const { shown, pager } = paged(
    trials.toSorted((a, b) => Number(a.status === 'pass') - Number(b.status === 'pass')),
    address,
  );
  const problems = shown.filter(({ status }) => status !== 'pass');
  const rows = shown.map(({ case: name, status, fuzz }) => [
    [icon(status === 'error' ? 'undecided' : status, status), ' ', name],
    ...[fuzz?.valid, fuzz?.invalid, fuzz?.calls, fuzz?.results].map((count) => count ?? '-'),
    fuzz?.spared && `not run: ${fuzz.spared}`,
  ]);
  return [
    problems.length > 0 &&
      card(
        'Counterexamples',
        problems.map((trial) => counterexamples(page, trial)),
      ),
    card('What was tried', [
      noteList(fuzzNotes(page.run)),
      table(['Skill', ...numbers('Valid values', 'Near misses', 'Calls', 'Results'), 'Code'], rows),
      pager,
    ]),
  ];
}

function counterexamples({ run, invocation }: Page, trial: Trial): Markup {
  const { error, notes = [] } = trial;
  const findings = trial.findings.map((finding) => {
    const sample = goldenSample(finding);
    return [
      findingList([finding]),
      finding.arguments !== undefined &&
        html`<h4>Arguments ${finding.isInvalid && chip('invalid on purpose')}</h4><pre>${JSON.stringify(finding.arguments)}</pre>`,
      sample && [html`<p class="muted">${SAMPLE_ADVICE}</p>`, copyable(sample)],
    ];
  });
  return html`<article><div class="chips"><h3>${trial.case}</h3>${placeText(trial.place)}</div>${findings}${noteList([error?.message, error?.nextStep, ...notes])}${copyable(rerunCommand(invocation, run, trial))}</article>`;
}
