/** One item from each source in turn, so that a limit on the total starves none of them. */
export function* interleave<Item>(sources: Iterable<Item>[]): Generator<Item> {
  let live = sources.map((source) => source[Symbol.iterator]());
  while (live.length > 0) {
    const going: Iterator<Item>[] = [];
    for (const iterator of live) {
      const { done, value } = iterator.next();
      if (done) continue;
      going.push(iterator);
      yield value;
    }
    live = going;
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
