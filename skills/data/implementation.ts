import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, parse as parsePath } from 'node:path';
import { parse } from 'csv-parse/sync';
import { type Failure, failure, refuseOutside } from '../office.ts';

// Skills hand each other a dataset's id, never its rows, so that the data does not pass through the model.

interface Dataset {
  rows?: Record<string, string>[];
  totals?: Record<string, number>;
}

const fileOf = (dataset: string): string => `${encodeURIComponent(dataset)}.dataset`;

function load(dataset: string): Dataset {
  return existsSync(fileOf(dataset)) ? JSON.parse(readFileSync(fileOf(dataset), 'utf8')) : {};
}

export function read_csv({
  path,
}: {
  path: string;
}): { dataset: string; rows: number; columns: string[] } | Failure {
  const refusal = refuseOutside(path);
  if (refusal) return refusal;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    return failure('NOT_FOUND', `There is no file ${path}.`);
  const rows = parse<Record<string, string>>(readFileSync(path), {
    columns: true,
    bom: true,
    skip_empty_lines: true,
  });
  const dataset = parsePath(path).name;
  writeFileSync(fileOf(dataset), JSON.stringify({ rows }));
  return { dataset, rows: rows.length, columns: Object.keys(rows[0] ?? {}) };
}

export function aggregate_by_month({
  dataset,
  column,
}: {
  dataset: string;
  column: string;
}): (Dataset & { dataset: string }) | Failure {
  const { rows } = load(dataset);
  if (!rows) return failure('NOT_FOUND', `No dataset ${dataset} is loaded. Call read_csv first.`);
  const totals: Record<string, number> = {};
  for (const row of rows) {
    const [month, amount] = [/^\d{4}-\d{2}/.exec(row.date ?? '')?.[0], Number(row[column])];
    if (!month) return failure('NO_DATE', 'Every row needs a "date" such as 2026-10-05.');
    if (Number.isNaN(amount)) return failure('NOT_NUMERIC', `The column ${column} does not hold numbers.`);
    totals[month] = (totals[month] ?? 0) + amount;
  }
  writeFileSync(fileOf(`${dataset}_by_month`), JSON.stringify({ totals }));
  return { dataset: `${dataset}_by_month`, totals };
}

export function line_chart_save({
  dataset,
  path,
}: {
  dataset: string;
  path: string;
}): { saved: string } | Failure {
  const refusal = refuseOutside(path);
  if (refusal) return refusal;
  const { totals } = load(dataset);
  if (!totals)
    return failure('NOT_FOUND', `${dataset} holds no monthly totals. Call aggregate_by_month first.`);

  const months = Object.entries(totals).sort();
  const [low, high] = [Math.min(0, ...Object.values(totals)), Math.max(1, ...Object.values(totals))];
  const points = months.map(([month, total], index) => ({
    month,
    x: 50 + 80 * index,
    y: 220 - (200 * (total - low)) / (high - low),
  }));
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${20 + 80 * months.length}" height="250">`,
    `<polyline fill="none" stroke="steelblue" points="${points.map(({ x, y }) => `${x},${y}`).join(' ')}"/>`,
    ...points.map(({ month, x }) => `<text x="${x}" y="240" text-anchor="middle">${month}</text>`),
    '</svg>',
  ];
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, svg.join('\n'));
  return { saved: path };
}
