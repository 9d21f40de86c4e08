import { counted } from '../../base/format.ts';
import { formatPlace } from '../../base/input-error.ts';
import { clip } from '../../base/json.ts';
import { groupBy } from '../../base/lists.ts';
import { SEVERITIES, type Severity } from '../../lint/rule.ts';
import { type LintFinding, lintFindingsOf, type Trial } from '../../record/run.ts';
import { type Content, html } from '../html/markup.ts';
import type { Page } from '../html/page.ts';
import type { PageState } from '../html/page-state.ts';
import { paged } from '../html/pager.ts';
import { card, chip, placeText, type Tone } from '../html/widgets.ts';
import type { TextStyle } from '../layout.ts';
import type { Section, TextInput } from './section.ts';

const TONES: Record<Severity, Tone> = { error: 'fail', warning: 'undecided', note: 'muted' };

const LOOKS: Record<Severity, { mark: string; tone: TextStyle; shown: number }> = {
  error: { mark: '✗', tone: 'red', shown: 20 },
  warning: { mark: '!', tone: 'yellow', shown: 3 },
  note: { mark: '·', tone: 'dim', shown: 1 },
};

export const lintSection: Section = {
  terminal: lintBlocks,
  markdown: (input) => ({ findings: lintBlocks(input) }),
  tab: {
    name: 'lint',
    title: 'Lint',
    position: 'last',
    isShown: ({ trials }) => trials.some(({ stage }) => stage === 'lint'),
    alert: ({ trials }) => [
      lintFindingsOf(trials).filter(({ severity }) => severity === 'error').length,
      'error',
      'errors',
    ],
    view: lintView,
  },
};

/** The findings of each rule, the gravest first. */
function lintGroups(trials: Trial[]): [LintFinding, ...LintFinding[]][] {
  const findings = lintFindingsOf(trials).sort(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
  );
  return [...groupBy(findings, ({ kind, severity }) => `${kind} ${severity}`).values()];
}

/** Each rule once, with its count and its first findings. Beside other stages, all but errors take one line. */
export function lintBlocks({ run: { trials }, layout, showsAll }: TextInput): string[] {
  const groups = lintGroups(trials);
  const isAlone = trials.every(({ stage }) => stage === 'lint');
  const brief = groups.filter(([{ severity }]) => !isAlone && severity !== 'error');

  const blocks = groups
    .filter((group) => !brief.includes(group))
    .map((group) => {
      const [{ kind, severity, reason }] = group;
      const { mark, tone, shown } = LOOKS[severity];
      const some = showsAll ? group : group.slice(0, shown);
      const hasOneFix = group.every(({ fix }) => fix === group[0].fix);
      return [
        layout.line(`${mark} ${kind}, ${counted(group.length, severity)}: ${reason}`, tone),
        ...some.map(({ place, skill, message, fix }) =>
          layout.line(
            `${formatPlace(place)} ${skill ? `${skill}: ` : ''}${clip(message, 300)}${hasOneFix ? '' : `. ${fix}`}`,
            undefined,
            2,
          ),
        ),
        ...(group.length > some.length
          ? [layout.line(`… and ${group.length - some.length} more, which lint --all lists.`, 'dim', 2)]
          : []),
        ...(hasOneFix ? [layout.line(`Fix: ${group[0].fix}`, undefined, 2)] : []),
      ].join('\n');
    });
  const counts = brief.map((group) => `${group[0].kind} (${group.length})`).join(', ');
  return brief.length > 0
    ? [...blocks, layout.line(`Lint: ${counts}. The lint command explains each.`)]
    : blocks;
}

function lintView({ run }: Page, state: PageState): Content {
  const groups = lintGroups(run.trials);
  if (groups.length === 0) return html`<p class="empty">Lint found nothing.</p>`;
  const { shown, pager } = paged(
    groups.flatMap((group, at) => group.map((finding) => ({ finding, group, at }))),
    state,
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
