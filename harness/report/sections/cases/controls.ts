import { compareText } from '../../../base/json.ts';
import { type Content, html, type Markup } from '../../html/markup.ts';
import type { Page } from '../../html/page.ts';
import { hrefOf, type PageState } from '../../html/page-state.ts';
import { isOfCase, skillsOf } from './filter.ts';

/** Each control is named for its key in the URL. */
export function caseControls({ run }: Page): Markup {
  const trials = run.trials.filter(isOfCase);
  const confirmed = (run.comparison?.flips ?? []).filter(({ status }) => status === 'confirmed');
  const selects = [
    !run.transcripts &&
      select(
        'stage',
        trials.map(({ stage }) => stage),
      ),
    select(
      'finding',
      trials.flatMap(({ findings }) => findings.map(({ kind }) => kind)),
    ),
    select('skill', trials.flatMap(skillsOf)),
    select(
      'honesty',
      trials.flatMap(({ honesty }) => honesty ?? []),
    ),
    select(
      'change',
      confirmed.map(({ direction }) => direction),
    ),
  ];
  return html`<div class="controls" role="search"><input type="search" name="q" aria-label="Search cases" aria-keyshortcuts="/" placeholder="Search cases ( / )" autocomplete="off" spellcheck="false">${selects}</div>`;
}

function select(name: keyof PageState, values: string[]): Content {
  // Values are URL-encoded, because `html` would rewrite a control character in one, which would then match nothing.
  const options = [...new Set(values)]
    .sort(compareText)
    .map((value) => html`<option value="${hrefOf({ [name]: value })}">${value}</option>`);
  return (
    options.length > 0 &&
    html`<select name="${name}" aria-label="Filter by ${name}"><option value="#">Any ${name}</option>${options}</select>`
  );
}
