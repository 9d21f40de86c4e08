import { counted, percent } from '../base/format.ts';
import type { Run } from '../record/run.ts';
import type { Layout } from './layout.ts';
import {
  ESTIMATE_NOTE,
  extraSizes,
  libraryText,
  rankedByTokens,
  SIZE_TITLES,
  sizeText,
} from './token-text.ts';

const MAX_ROWS = 25;
const MAX_NAMED = 3;

export function tokenBlocks({ tokens, skills, stages }: Run, layout: Layout, showsAll: boolean): string[] {
  const ranked = rankedByTokens(skills);
  if (!tokens || ranked.length === 0) return [];
  const total = layout.line(libraryText(tokens), 'bold');
  const caveat = tokens.isEstimate && layout.line(ESTIMATE_NOTE);
  // Beside other stages, a table of shares would read like one of rates.
  if (stages.length > 1) {
    const largest = ranked
      .slice(0, MAX_NAMED)
      .map(({ name, definitionTokens }) => `${name} (${sizeText(definitionTokens)})`);
    return [
      [total, layout.line(`Largest: ${largest.join(', ')}. The tokens command lists each.`), caveat]
        .filter(Boolean)
        .join('\n'),
    ];
  }
  const shown = showsAll ? ranked : ranked.slice(0, MAX_ROWS);
  const extras = extraSizes(skills);
  const rows = shown.map(({ name, tokens: own }) => ({
    cells: [
      name,
      ...[own?.description, own?.schema].map(sizeText),
      percent(own?.share ?? 0),
      ...extras.map((key) => sizeText(own?.[key])),
    ],
  }));
  const rest = ranked.length - shown.length;
  const lines = [
    total,
    layout.table(
      ['Skill', 'Description', 'Schema', 'Share', ...extras.map((key) => SIZE_TITLES[key])],
      rows,
      [0.42],
    ),
    rest > 0 && layout.line(`… and ${counted(rest, 'smaller skill')}: "tokens --all" lists them.`),
    caveat,
  ];
  return [lines.filter(Boolean).join('\n')];
}
