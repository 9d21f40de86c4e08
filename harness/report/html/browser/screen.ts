import { tabsOf } from '../../sections/sections.ts';
import type { Page } from '../page.ts';
import { hrefOf, type PageState } from '../page-state.ts';
import { element, elements, fill } from './dom.ts';

/** Draws what the URL asks for, and keeps the reader's place while doing so. */
export class Screen {
  private view?: string;

  constructor(private readonly page: Page) {}

  show(state: PageState): void {
    const shown = tabsOf(this.page.run).find(({ name }) => name === state.view);
    // The overview is in the file already.
    const view = shown?.name ?? 'overview';
    const [isFirst, isNew] = [this.view === undefined, view !== this.view];
    const focused = document.activeElement as HTMLElement;
    const { top } = focused.getBoundingClientRect();
    const list = focused.closest('.card');
    const listTop = list ? list.getBoundingClientRect().top + scrollY : 0;
    this.view = view;

    for (const tab of elements('[data-view]')) tab.ariaCurrent = tab.dataset.view === view ? 'page' : null;
    element('#overview').hidden = view !== 'overview';
    if (isNew) fill('#controls', shown?.controls?.(this.page));
    fill('#view', shown?.view(this.page, state));
    setControls(state);

    const sameControl =
      !isNew &&
      focused.dataset.key &&
      elements('[data-key]').find(({ dataset }) => dataset.key === focused.dataset.key);
    const opened = document.querySelector<HTMLElement>('.row[aria-expanded="true"]');
    if (sameControl) {
      sameControl.focus({ preventScroll: true });
      // When a case above closes, the focused row must stay under the pointer.
      scrollBy(0, sameControl.getBoundingClientRect().top - top);
      sameControl.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    } else if (opened) {
      opened.focus({ preventScroll: true });
      opened.scrollIntoView();
    } else {
      if (isNew || focused.hasAttribute('data-turns')) scrollTo(0, isNew ? 0 : listTop);
      const isGone = !focused.isConnected || focused.closest('[hidden]');
      if (isGone && !isFirst) element('main').focus({ preventScroll: true });
    }
  }
}

function setControls(state: PageState): void {
  for (const control of elements<HTMLInputElement | HTMLSelectElement>('#controls [name]')) {
    const given = state[control.name as keyof PageState] ?? '';
    const value = control instanceof HTMLSelectElement ? hrefOf({ [control.name]: given }) : given;
    // Setting the same text again would move the caret, and end an input method's composition.
    if (control.value !== value) control.value = value;
  }
}
