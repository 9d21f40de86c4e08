import { counted } from '../base/format.ts';
import { formatPlace } from '../base/input-error.ts';
import { clip } from '../base/json.ts';
import type { Severity } from '../lint/rule.ts';
import type { Run } from '../record/run.ts';
import type { Layout, TextStyle } from './layout.ts';
import { lintGroups } from './lint-groups.ts';

const LOOKS: Record<Severity, { mark: string; tone: TextStyle; shown: number }> = {
  error: { mark: '✗', tone: 'red', shown: 20 },
  warning: { mark: '!', tone: 'yellow', shown: 3 },
  note: { mark: '·', tone: 'dim', shown: 1 },
};

/** Each rule once, with its count and its first findings. Beside other stages, all but errors take one line. */
export function lintBlocks({ trials }: Run, layout: Layout, showsAll: boolean): string[] {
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
