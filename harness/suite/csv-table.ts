import { CsvError, type Options, parse } from 'csv-parse/sync';
import { readText } from '../base/files/read-file.ts';
import { pasteHint } from '../base/files/syntax-hint.ts';
import { InputError } from '../base/input-error.ts';

export interface CsvRow {
  cells: string[];
  /** Where it starts. */
  line: number;
  /** For a row of several lines, the cells that each would have if quotes meant nothing. */
  unquoted?: string[][];
}

/** Empty rows are left out. */
export interface Table {
  above: CsvRow[];
  header: CsvRow;
  rows: CsvRow[];
}

const DELIMITERS = [',', ';', '\t', '|'];
export const MAX_HEADER_ROW = 50;
const STRICT: Options = { trim: true, relax_column_count: true, record_delimiter: '\n' };
// People type quotes inside a cell without quoting the cell.
const LENIENT: Options = { ...STRICT, relax_quotes: true };

/** The delimiter is the one in Excel's `sep=` line, or else the first with which some row reads as a header. */
export function readTable(file: string, isHeader: (cells: string[]) => boolean): Table | undefined {
  const lines = readText(file).split('\n');
  const fenceHint = lines[0]?.startsWith('```') && pasteHint(lines[0]);
  if (fenceHint) throw new InputError('the table is wrapped in Markdown', fenceHint, { file, line: 1 });
  const top = lines.slice(0, MAX_HEADER_ROW);
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? '')?.[1];
  const delimiter = (declared ? [declared] : DELIMITERS).find((candidate) =>
    parse(top.join('\n'), { ...LENIENT, delimiter: candidate, skip_records_with_error: true }).some(isHeader),
  );
  if (delimiter === undefined) return undefined;

  const rows = rowsOf(lines, delimiter, file).filter(({ cells }) => cells.some(Boolean));
  const at = rows.findIndex(({ cells }) => isHeader(cells));
  const header = rows[at];
  return header && { above: rows.slice(0, at), header, rows: rows.slice(at + 1) };
}

function trimmed(cells: string[]): string[] {
  return cells.map((cell) => cell.trim());
}

function rowsOf(lines: string[], delimiter: string, file: string): CsvRow[] {
  const rows: CsvRow[] = [];
  let line = 1;
  const addRow = (cells: string[]): null => {
    const height = cells.join('').split('\n').length;
    const spanned = height > 1 ? lines.slice(line - 1, line - 1 + height) : undefined;
    // Read leniently, a quote that was left open would swallow the rows up to the next quote.
    if (spanned) parse(spanned.join('\n'), { ...STRICT, delimiter });
    rows.push({
      cells: trimmed(cells),
      line,
      unquoted: spanned?.map((text) => trimmed(text.split(delimiter))),
    });
    line += height;
    return null;
  };
  try {
    parse(lines.join('\n'), { ...LENIENT, delimiter, on_record: addRow });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new InputError(
      'a quoted cell in this row is not closed, or has text after its closing quote',
      'Put quotes around the whole cell, and double each quote inside it.',
      { file, line },
    );
  }
  return rows;
}
