import { setImmediate } from 'node:timers/promises';

/** Work that never waits, such as a replay, would otherwise leave Ctrl-C unheard. */
const MAX_BUSY_MS = 100;

/** Maps with at most `limit` at once, keeping the order. After a throw, it waits for those in progress. */
export async function mapPooled<Item, Result>(
  items: Item[] | AsyncGenerator<Item>,
  limit: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const source = Array.isArray(items) ? items.values() : items;
  const results: Result[] = [];
  const errors: unknown[] = [];
  let next = 0;
  let restedAt = Date.now();
  async function lane(): Promise<void> {
    try {
      while (errors.length === 0) {
        const index = next++;
        const { done, value } = await source.next();
        if (done) return;
        results[index] = await work(value);
        if (Date.now() - restedAt < MAX_BUSY_MS) continue;
        await setImmediate();
        restedAt = Date.now();
      }
    } catch (error) {
      errors.push(error);
    }
  }
  await Promise.all(
    Array.from({ length: Array.isArray(items) ? Math.min(limit, items.length) : limit }, lane),
  );
  if (errors.length > 0) throw errors[0];
  return results;
}
