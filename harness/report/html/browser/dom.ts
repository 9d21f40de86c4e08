import { type Content, html } from '../markup.ts';

/** This is for parts of the frame, which are always there. */
export function element(selector: string): HTMLElement {
  return document.querySelector(selector) as HTMLElement;
}

export function elements<Kind extends HTMLElement>(selector: string): Kind[] {
  return [...document.querySelectorAll<Kind>(selector)];
}

/** The only way by which anything gets into the page. */
export function fill(selector: string, content: Content): void {
  element(selector).innerHTML = html`${content}`.source;
}
