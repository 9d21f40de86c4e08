import { counted } from '../../../base/format.ts';
import type { Comparison } from '../../../record/comparison.ts';
import { regressionNotes, shiftTitle } from '../../comparison-text.ts';
import { type Content, html } from '../markup.ts';
import { viewHref } from '../page-state.ts';
import { icon, link } from '../widgets.ts';

/** The confirmed changes, regressions first, and the warnings. */
export function shiftList(comparison: Comparison, most = Number.POSITIVE_INFINITY): Content {
  const { shifts, warnings } = comparison;
  const ranked = shifts.toSorted((a, b) => Number(b.direction === 'worse') - Number(a.direction === 'worse'));
  const items = [
    ...ranked.slice(0, most).map((shift) => {
      const { direction } = shift;
      const notes = direction === 'worse' ? regressionNotes(shift, comparison) : [];
      const title = link(viewHref('cases', { shift: String(shifts.indexOf(shift) + 1) }), shiftTitle(shift));
      return html`<li>${icon(direction === 'worse' ? 'fail' : 'pass', direction)}<div><p><strong>${title}</strong></p>${notes.map((note) => html`<p>${note}</p>`)}</div></li>`;
    }),
    ...(shifts.length > most ? [html`<li>… and ${counted(shifts.length - most, 'more change')}.</li>`] : []),
    ...warnings.map((warning) => html`<li>${icon('undecided', 'warning')}<p>${warning}</p></li>`),
  ];
  return items.length > 0 && html`<ul class="gates">${items}</ul>`;
}
