import { html, type Markup } from './markup.ts';
import type { Tone } from './widgets.ts';

// Charts are SVG, because the page's security policy forbids style attributes. Their figures are also given as text.

const at = (share: number): string => `${(Math.min(1, Math.max(0, share)) * 100).toFixed(2)}%`;

/** A point with its interval, on a scale from 0 to 1. `origin` is where "no change" lies. */
export function intervalBar(
  { value, low, high }: { value: number; low: number; high: number },
  tone: Tone | 'plain' = 'plain',
  origin?: number,
): Markup {
  return html`<svg class="interval ${tone}" aria-hidden="true"><rect class="track" y="6" width="100%" height="4" rx="2"/>${
    origin !== undefined && html`<line x1="${at(origin)}" x2="${at(origin)}" y2="16"/>`
  }<rect class="range" x="${at(low)}" y="3" width="${at(high - low)}" height="10" rx="5"/><circle cx="${at(value)}" cy="8" r="4"/></svg>`;
}

/** Amounts laid end to end, on a scale from 0 to `most`. Each key is its piece's CSS class. */
export function stackedBar(amounts: Record<string, number>, most: number): Markup {
  let start = 0;
  const pieces = Object.entries(amounts).map(([kind, amount]) => {
    const share = amount / Math.max(1, most);
    start += share;
    return html`<rect class="${kind}" x="${at(start - share)}" width="${at(share)}" height="100%"/>`;
  });
  return html`<svg class="stack" aria-hidden="true">${pieces}</svg>`;
}

export function shareBar(share: number): Markup {
  return html`<svg class="share" aria-hidden="true"><rect width="${at(share)}" height="100%"/></svg>`;
}
