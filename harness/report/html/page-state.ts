export type ViewName =
  'overview' | 'cases' | 'comparison' | 'routing' | 'skills' | 'honesty' | 'tokens' | 'fuzz' | 'lint';

export const FILTERS = [
  'q',
  'status',
  'stage',
  'finding',
  'skill',
  'honesty',
  'change',
  'shift',
  'expected',
  'actual',
] as const;

/** The state of the page, which lives in the URL's fragment. Anyone may have typed its values. */
export type PageState = Partial<
  Record<(typeof FILTERS)[number] | 'view' | 'case' | 'trial' | 'sort' | 'order' | 'page' | 'edits', string>
>;

export function hrefOf(address: PageState): string {
  const given = Object.entries(address).filter(([, value]) => value);
  return `#${new URLSearchParams(given)}`;
}

export function stateOf(fragment: string): PageState {
  return Object.fromEntries([...new URLSearchParams(fragment.slice(1))].filter(([, value]) => value));
}

export function viewHref(view: ViewName, address: PageState = {}): string {
  return hrefOf({ view, ...address });
}

/** A URL cannot hold half of a surrogate pair, so such an id comes back changed. */
export function opens(address: PageState, id: string): boolean {
  return address.case === id.replace(/\p{Cs}/gu, '\ufffd');
}

/** Another selection of the same list, from its start and with no case open. */
export function refinedHref(address: PageState, change: PageState): string {
  return hrefOf({ ...address, page: undefined, case: undefined, trial: undefined, ...change });
}
