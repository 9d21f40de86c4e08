import { counted } from '../../../base/format.ts';
import { groupBy } from '../../../base/lists.ts';
import type { Severity } from '../../../lint/rule.ts';
import { lintGroups } from '../../lint-groups.ts';
import { type Content, html } from '../markup.ts';
import type { Page } from '../page.ts';
import type { PageState } from '../page-state.ts';
import { paged } from '../pager.ts';
import { card, chip, placeText, type Tone } from '../widgets.ts';

const TONES: Record<Severity, Tone> = { error: 'fail', warning: 'undecided', note: 'muted' };

export function lintView({ run }: Page, address: PageState): Content {
  const groups = lintGroups(run.trials);
  if (groups.length === 0) return html`<p class="empty">Lint found nothing.</p>`;
  const { shown, pager } = paged(
    groups.flatMap((group, at) => group.map((finding) => ({ finding, group, at }))),
    address,
  );
  const cards = [...groupBy(shown, ({ at }) => String(at)).values()].map((items) => {
    const [{ group }] = items;
    const [{ kind, severity, reason, fix }] = group;
    const hasOneFix = group.every((finding) => finding.fix === fix);
    const lines = items.map(
      ({ finding }) =>
        html`<li><div><p><strong>${finding.skill}</strong> ${finding.message}</p>${!hasOneFix && html`<p class="muted">Fix: ${finding.fix}</p>`}</div>${placeText(finding.place)}</li>`,
    );
    return card(
      [kind, ' ', chip(counted(group.length, severity), TONES[severity])],
      [html`<ul class="findings">${lines}</ul>`, hasOneFix && html`<p><strong>Fix:</strong> ${fix}</p>`],
      reason,
    );
  });
  return [cards, pager];
}
