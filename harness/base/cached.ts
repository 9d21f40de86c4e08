interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** `Map.getOrInsertComputed`, which Node 20 lacks. A value of undefined is not cached. */
export function cached<Key, Value>(store: Store<Key, Value>, key: Key, make: () => NoInfer<Value>): Value {
  const known = store.get(key);
  if (known !== undefined) return known;
  const made = make();
  store.set(key, made);
  return made;
}
