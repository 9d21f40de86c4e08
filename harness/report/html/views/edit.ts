import type { Comparison, Edit } from '../../../record/comparison.ts';
import { editFacts } from '../../comparison-text.ts';
import { wordDiff } from '../../word-diff.ts';
import { html, type Markup } from '../markup.ts';
import { chip } from '../widgets.ts';

export function editItem(edit: Edit, { blamed }: Comparison): Markup {
  const { before, after } = edit.description;
  return html`<article><div class="chips"><h3>${edit.skill}</h3>${blamed.includes(edit.skill) && chip('causes a regression', 'fail')}${editFacts(edit).map((fact) => chip(fact))}</div>${before !== after && diff(before, after)}</article>`;
}

export function diff(before: string, after: string): Markup {
  const parts = wordDiff(before, after).map(({ text, change }) =>
    change === 'added' ? html`<ins>${text}</ins>` : change ? html`<del>${text}</del>` : text,
  );
  return html`<p class="diff text">${parts}</p>`;
}
