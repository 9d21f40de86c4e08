/** One item from each source in turn, so that a limit on the total leaves none of them out. */
export function* interleave<Item>(sources: Iterable<Item>[]): Generator<Item> {
  const unfinished = new Set(sources.map((source) => source[Symbol.iterator]()));
  while (unfinished.size > 0) {
    for (const iterator of unfinished) {
      const { done, value } = iterator.next();
      if (done) unfinished.delete(iterator);
      else yield value;
    }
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
