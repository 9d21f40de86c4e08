/** One item from each source in turn, so that a limit on the total leaves none of them out. */
export function* interleave<Item>(sources: Iterable<Item>[]): Generator<Item> {
  let unfinished = sources.map((source) => source[Symbol.iterator]());
  while (unfinished.length > 0) {
    const remaining: Iterator<Item>[] = [];
    for (const iterator of unfinished) {
      const { done, value } = iterator.next();
      if (done) continue;
      remaining.push(iterator);
      yield value;
    }
    unfinished = remaining;
  }
}

export function* mapLazily<Item, Result>(
  items: Iterable<Item>,
  change: (item: Item) => Result,
): Generator<Result> {
  for (const item of items) yield change(item);
}

export function* take<Item>(items: Iterable<Item>, count: number): Generator<Item> {
  let taken = 0;
  for (const item of items) {
    if (taken++ >= count) return;
    yield item;
  }
}
