import { elements } from './dom.ts';

const NOTICE_MS = 1500;

export function addCopying(): void {
  addEventListener('click', async ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.hasAttribute('data-copy')) return;
    const code = target.previousElementSibling as HTMLElement;
    try {
      await navigator.clipboard.writeText(code.textContent ?? '');
      target.textContent = 'Copied';
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
      target.textContent = 'Selected';
    }
    setTimeout(() => target.replaceChildren('Copy'), NOTICE_MS);
  });
}

/** "/" goes to the search, and "j" and "k" to the next and the previous case. */
export function addShortcuts(): void {
  addEventListener('keydown', (event) => {
    const { key, ctrlKey, metaKey, altKey } = event;
    const focused = document.activeElement;
    if (ctrlKey || metaKey || altKey || focused?.matches('input, select')) return;
    const rows = elements('.row');
    const at = rows.findIndex((row) => row.parentElement?.contains(focused));
    const targets = { '/': elements('[name="q"]')[0], j: rows[at + 1], k: rows[at - 1] };
    const next = new Map(Object.entries(targets)).get(key);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}
