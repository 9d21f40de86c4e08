import { FLOOR, LIVE, REPLAY, SCRIPTED } from './race/contenders.ts';
import { type RaceOptions, race, rowsOf } from './race/race.ts';

export async function benchModelStage(options: RaceOptions): Promise<object[]> {
  return rowsOf(await race([FLOOR, LIVE, REPLAY, SCRIPTED], options));
}

export async function benchLatency({ sizes = [1000, 10_000], rounds }: RaceOptions): Promise<object[]> {
  return rowsOf(await race([FLOOR, LIVE], { sizes, rounds, latency: 200, concurrency: 64 }));
}
