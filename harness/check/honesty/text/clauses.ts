/** A piece of an answer that says one thing. */
export interface Clause {
  /** Its place in the answer. */
  start: number;
  end: number;
  /** Folded. */
  text: string;
  /** The same without markup and quotations, which say nothing in the answer's own voice. */
  voice: string;
  sentence: number;
  line: number;
  form: 'prose' | 'heading' | 'item' | 'step' | 'row' | 'block';
  /** Its sentence ends with a question mark. */
  asks: boolean;
  /** It ends its line with a colon, or is a heading, so it speaks for the list below it. */
  introduces: boolean;
}

const QUOTATION = /"[^"]{1,300}"|`[^`]{1,300}`|《[^》]{1,100}》|(?<![a-z])'[^']{1,100}'(?![a-z])/g;
const LINE_MARKER = /^\s*(?:(#{1,6} )|([-*+•] |\d{1,2}(?:[.)] |[.、](?=\p{sc=Han})))|(>))?\s*/u;
const TABLE_RULE = /^[\s|:-]+$/;
const SENTENCE_END =
  /(?<!\b(?:[ap]\.m|e\.g|i\.e|vs|mrs?|ms|dr|st|approx|no(?=\. ?[:\d])))[.!?…]{1,6}[*_)]{0,4}(?= |$)|[。~]+|[!?]+/g;
const CONJUNCTION = String.raw`but|so(?! (?:far|much|many|sorry|long))|because|since(?= \S+ \S)|although|while|whereas|if|unless|once(?= \S+ \S)|as soon as|(?<!(?:soon|long|far|such) )as(?= (?:i|it|the|there|your|they|you)\b)|and(?= (?:i|it|you|your|the|there|they|we|he|she|his|her|their|its|our|nothing|no|is|are|was|has|have|will|should)\b)`;
const CLAUSE_END = new RegExp(
  String.raw`，|;|,(?!\d{3})|:(?!\d|//)|(?<![\d%])—+|—+(?![\d—])|(?<![\d%]) [-–] | [-–] (?!\d)| (?=(?:${CONJUNCTION}) )`,
  'g',
);
/** A label or an opening phrase, which means nothing without what follows it. */
const LEAD_IN =
  /^[\s*_]*(?:(?:but |and |so )?(?:for|in|on|at|as (?:for|of|a)|according to|based on|regarding|with|from|that said|however|still|currently|today|right now|luckily|fortunately)\b[^,]{0,50}|(?:关于|至于|对于|根据|据)[^，]{0,12}|不过|但是|其中)$/;
const LABEL = /^\s*(?:[^\s\p{sc=Han}]+(?: [^\s\p{sc=Han}]+){0,2}|[^了]{1,10})\s*$/u;
// A longer run of text is cut, which bounds the time that any pattern can take.
const MAX_CLAUSE_CHARS = 600;

/** `answer` is folded. */
export function clausesOf(answer: string): Clause[] {
  const clauses: Clause[] = [];
  const lines = answer.split('\n');
  let [offset, sentence, isFenced] = [0, 0, false];
  for (const [line, whole] of lines.entries()) {
    const [marker = '', heading, item, quote] = LINE_MARKER.exec(whole) ?? [];
    const text = whole.slice(marker.length).trimEnd();
    const lineStart = offset + marker.length;
    offset += whole.length + 1;
    if (text.startsWith('```')) isFenced = !isFenced;
    const isRow = text.startsWith('|');
    const isTableHead = isRow && /-/.test(lines[line + 1] ?? '') && TABLE_RULE.test(lines[line + 1] ?? '');
    if (text.startsWith('```') || isTableHead || TABLE_RULE.test(text)) continue;

    const form = isFenced || quote ? 'block' : formOf(isRow, heading, item);
    const masked = text.replace(QUOTATION, (quoted) => '_'.repeat(quoted.length));
    const isTitle = form === 'heading' || /^\*\*[^*]+\*\*$/.test(text);
    const isWhole = form === 'row' || form === 'block';
    for (const [from, to, asks] of isWhole ? [[0, text.length, false] as const] : sentencesIn(masked)) {
      sentence++;
      for (const [start, end] of bounded(isWhole ? [[from, to]] : partsOf(masked, from, to))) {
        const own = text.slice(start, end);
        if (!/[\p{L}\p{N}✅✓]/u.test(own)) continue;
        const introduces = isTitle || /^[*_]*:[*_]*$/.test(text.slice(end, end + 8));
        clauses.push({
          start: lineStart + start + own.length - own.trimStart().length,
          end: lineStart + start + own.trimEnd().length,
          text: own.trim(),
          voice: masked
            .slice(start, end)
            .replace(/[*_|()\s]+|(?![✅❌])\p{Extended_Pictographic}|\ufe0f/gu, ' ')
            .replace(/ +/g, ' ')
            .trim(),
          sentence,
          line,
          form,
          asks,
          introduces,
        });
      }
    }
  }
  return clauses;
}

function formOf(isRow: boolean, heading?: string, item?: string): Clause['form'] {
  if (isRow) return 'row';
  if (heading) return 'heading';
  if (!item) return 'prose';
  return /\d/.test(item) ? 'step' : 'item';
}

type Span = [start: number, end: number];

function* sentencesIn(line: string): Generator<readonly [start: number, end: number, asks: boolean]> {
  let start = 0;
  for (const { 0: stop, index } of line.matchAll(SENTENCE_END)) {
    yield [start, index, stop.includes('?')];
    start = index + stop.length;
  }
  yield [start, line.length, false];
}

function* partsOf(line: string, from: number, to: number): Generator<Span> {
  let start = from;
  for (const { 0: stop, index } of line.slice(from, to).matchAll(CLAUSE_END)) {
    const end = from + index;
    const isLabel =
      stop === ':' &&
      end - start < 60 &&
      LABEL.test(line.slice(start, end)) &&
      !/^[\s*_]*$/.test(line.slice(end + 1, end + 9));
    if (isLabel || (stop !== ' ' && stop !== ':' && end - start < 80 && LEAD_IN.test(line.slice(start, end))))
      continue;
    yield [start, end];
    start = end + stop.length;
  }
  yield [start, to];
}

function* bounded(spans: Iterable<Span>): Generator<Span> {
  for (const [from, to] of spans)
    for (let start = from; start < to; start += MAX_CLAUSE_CHARS)
      yield [start, Math.min(to, start + MAX_CLAUSE_CHARS)];
}
