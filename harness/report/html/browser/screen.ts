import type { Content } from '../markup.ts';
import type { Page } from '../page.ts';
import { hrefOf, type PageState, type ViewName } from '../page-state.ts';
import { caseControls } from '../views/case-controls.ts';
import { casesView } from '../views/cases.ts';
import { comparisonView } from '../views/comparison.ts';
import { fuzzView } from '../views/fuzz.ts';
import { honestyView } from '../views/honesty.ts';
import { lintView } from '../views/lint.ts';
import { routingView } from '../views/routing.ts';
import { skillsView } from '../views/skills.ts';
import { tokensView } from '../views/tokens.ts';
import { element, elements, fill } from './dom.ts';

const VIEWS: Record<ViewName, (page: Page, address: PageState) => Content> = {
  // It is in the file already.
  overview: () => undefined,
  cases: casesView,
  comparison: comparisonView,
  routing: routingView,
  honesty: honestyView,
  skills: skillsView,
  tokens: tokensView,
  fuzz: fuzzView,
  lint: lintView,
};

/** Draws what an address asks for, and keeps the reader's place while doing so. */
export class Screen {
  private view?: ViewName;

  constructor(private readonly page: Page) {}

  show(address: PageState): void {
    const tabs = elements('[data-view]');
    const view = (tabs.find((tab) => tab.dataset.view === address.view)?.dataset.view ??
      'overview') as ViewName;
    const [isFirst, isNew] = [this.view === undefined, view !== this.view];
    const focused = document.activeElement as HTMLElement;
    const { top } = focused.getBoundingClientRect();
    const list = focused.closest('.card');
    const listTop = list ? list.getBoundingClientRect().top + scrollY : 0;
    this.view = view;

    for (const tab of tabs) tab.ariaCurrent = tab.dataset.view === view ? 'page' : null;
    element('#overview').hidden = view !== 'overview';
    if (isNew) fill('#controls', view === 'cases' && caseControls(this.page));
    fill('#view', VIEWS[view](this.page, address));
    setControls(address);

    const twin =
      !isNew &&
      focused.dataset.key &&
      elements('[data-key]').find(({ dataset }) => dataset.key === focused.dataset.key);
    const opened = document.querySelector<HTMLElement>('.row[aria-expanded="true"]');
    if (twin) {
      twin.focus({ preventScroll: true });
      // A case that closes above it must not pull it from under the pointer.
      scrollBy(0, twin.getBoundingClientRect().top - top);
      twin.scrollIntoView({ block: 'nearest', inline: 'nearest' });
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

function setControls(address: PageState): void {
  for (const control of elements<HTMLInputElement | HTMLSelectElement>('#controls [name]')) {
    const given = address[control.name as keyof PageState] ?? '';
    const value = control instanceof HTMLSelectElement ? hrefOf({ [control.name]: given }) : given;
    // Setting the same text again would move the caret, and end an input method's composition.
    if (control.value !== value) control.value = value;
  }
}
