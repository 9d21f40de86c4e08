import { setImmediate } from 'node:timers/promises';

/**
 * Holds values until the event loop's turn ends, so that replies that arrive together are checked together.
 * Code that runs between system calls finds the CPU's caches cold, and takes twice as long.
 */
export function createBatcher(): <Value>(value: Value) => Promise<Value> {
  let turn: Promise<void> | undefined;
  return (value) => {
    turn ??= setImmediate().then(() => {
      turn = undefined;
    });
    return turn.then(() => value);
  };
}
