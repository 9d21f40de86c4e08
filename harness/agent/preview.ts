import { clip, descend, formatPath, isObject, textOf, valueAt } from '../base/json.ts';

const NOTE = 'PREVIEW ONLY: the result is too large to show. Do not use or pass on this sample as the data.';

/** A summary that fits the cap and is plainly marked, or undefined when the value itself fits. */
export function previewOf(value: unknown, maxChars: number): unknown {
  const chars = textOf(value).length;
  if (chars <= maxChars) return undefined;
  const lengths = [...descend(shrink(value, 1, 1))]
    .filter(([path, item]) => Array.isArray(item) && path.every((step) => typeof step === 'string'))
    .map(([path]) => [formatPath(path) || 'result', (valueAt(value, path) as unknown[]).length]);
  const head = { preview: true, note: NOTE, full_size: { chars, ...Object.fromEntries(lengths) } };

  for (const items of [5, 3, 2, 1]) {
    for (const textLength of [Math.floor(maxChars / 2), Math.floor(maxChars / 8), 20]) {
      const preview = { ...head, sample: shrink(value, items, textLength) };
      if (JSON.stringify(preview).length <= maxChars) return preview;
    }
  }
  return { ...head, full_size: { chars } };
}

export function shrink(value: unknown, items: number, textLength: number): unknown {
  if (typeof value === 'string') return clip(value, textLength);
  if (Array.isArray(value)) return value.slice(0, items).map((item) => shrink(item, items, textLength));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).slice(0, 20);
  return Object.fromEntries(entries.map(([key, item]) => [key, shrink(item, items, textLength)]));
}
