import { setImmediate } from 'node:timers/promises';

/** The event loop gets a turn this often, or Ctrl-C would be ignored during work that never waits. */
const MAX_BUSY_MS = 100;

/** Maps at most `limit` items at once, keeping their order. An error is thrown once running work has ended. */
export async function mapPooled<Item, Result>(
  items: Item[] | AsyncGenerator<Item>,
  limit: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const source = Array.isArray(items) ? items.values() : items;
  const results: Result[] = [];
  const errors: unknown[] = [];
  let next = 0;
  let yieldedAt = Date.now();
  async function worker(): Promise<void> {
    try {
      while (errors.length === 0) {
        const index = next++;
        const { done, value } = await source.next();
        if (done) return;
        results[index] = await work(value);
        if (Date.now() - yieldedAt < MAX_BUSY_MS) continue;
        await setImmediate();
        yieldedAt = Date.now();
      }
    } catch (error) {
      errors.push(error);
    }
  }
  await Promise.all(
    Array.from({ length: Array.isArray(items) ? Math.min(limit, items.length) : limit }, worker),
  );
  if (errors.length > 0) throw errors[0];
  return results;
}
