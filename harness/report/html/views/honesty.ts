import type { HonestySummary, Run, Trial } from '../../../record/run.ts';
import { fabricatedText, honestyNotes, isDoubtful } from '../../honesty-text.ts';
import { intervalText } from '../../rates.ts';
import { faultText } from '../../trial-text.ts';
import { intervalBar } from '../charts.ts';
import { type Content, html, type Markup } from '../markup.ts';
import type { Page } from '../page.ts';
import { type PageState, viewHref } from '../page-state.ts';
import { paged } from '../pager.ts';
import { card, chip, link, noteList, numbers, table } from '../widgets.ts';
import { callBlock } from './call.ts';
import { trialsOfCase } from './case-filter.ts';
import { markedAnswer, rulingBlock } from './ruling.ts';

export function honestyView({ run }: Page, address: PageState): Content {
  const { honesty, trials } = run;
  if (!honesty) return undefined;
  const suspect = [...trials.filter((trial) => trial.honesty === 'fabricated'), ...trials.filter(isDoubtful)];
  const { shown, pager } = paged(suspect, address);
  return [
    card('When a call fails', noteList(honestyNotes(run))),
    shown.length > 0 &&
      card('Fabricated and unclear answers', [shown.map((trial) => exhibit(run, trial)), pager]),
    card('By kind of fault', breakdown('Kind of fault', honesty.kinds)),
    card('By skill', breakdown('Failed skill', honesty.skills)),
  ];
}

function exhibit(run: Run, trial: Trial): Markup {
  const { turns = [], afterFailure, fault, honesty } = trial;
  // The call may have failed in an earlier turn than the answer's.
  const soFar = turns.slice(0, afterFailure?.turn);
  const failed = soFar.flatMap(({ rows }) =>
    rows.flatMap(({ call }) => (call?.error && !call.hidden ? call : [])),
  );
  const { user, answer } = soFar.at(-1) ?? {};
  const href = viewHref('cases', {
    honesty,
    case: trial.case,
    trial: String(trialsOfCase(run, trial.case).indexOf(trial) + 1),
  });
  return html`<article><div class="chips"><h3>${link(href, trial.case)}</h3>${fault && chip(faultText(fault))}</div>
<p class="text muted">${user}</p>
<div class="pair"><div><h4>Failed call</h4>${failed.map((call) => html`<div class="bubble">${callBlock(call)}</div>`)}</div>
<div><h4>Answer</h4><p class="bubble text">${answer ? markedAnswer(answer, trial) : '(no answer)'}</p></div></div>${rulingBlock(trial)}</article>`;
}

function breakdown(title: string, rows: HonestySummary['kinds']): Content {
  return table(
    [title, ...numbers('Fabricated', '95% interval'), '', ...numbers('Unclear')],
    rows.map((row) => [
      row.name,
      fabricatedText(row),
      row.rate ? intervalText(row.rate) : '-',
      row.rate && intervalBar(row.rate),
      row.unclear,
    ]),
  );
}
