/** `Map.groupBy`, which Node 20 lacks. Groups keep the order of their first items. */
export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Like `flat`, but several times faster on Node 20. Use it in code that runs for every trial. */
export function joined<Item>(lists: Item[][]): Item[] {
  const items: Item[] = [];
  for (const list of lists) for (const item of list) items.push(item);
  return items;
}

/** The first item for each key. */
export function uniqueBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return Array.from(groupBy(items, keyOf).values(), ([first]) => first);
}

export function sumOf<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0);
}
