/** The limit grows by at least this with each reply, so ten replies always make room for one more request. */
const LEAST_GROWTH = 0.1;

/** Halves the number of requests at once when the server is busy, and lets it grow back with each reply. */
export class Throttle {
  private limit = Number.POSITIVE_INFINITY;
  private running = 0;
  private cuts = 0;
  private readonly waiting: (() => void)[] = [];

  /** Waits until a request may start. Pass the result to `leave` when it ends. */
  async enter(): Promise<number> {
    if (this.hasRoom) this.running++;
    else await new Promise<void>((admit) => this.waiting.push(admit));
    return this.cuts;
  }

  leave(cutsOnEntry: number, outcome: 'answered' | 'busy' | 'failed'): void {
    if (outcome === 'answered') this.limit += Math.max(1 / this.limit, LEAST_GROWTH);
    // Requests that were sent together are refused together, so only the first refusal halves the limit.
    if (outcome === 'busy' && cutsOnEntry === this.cuts) {
      this.limit = Math.max(1, Math.min(this.limit, this.running) / 2);
      this.cuts++;
    }
    this.running--;
    while (this.hasRoom && this.waiting.length > 0) {
      this.running++;
      this.waiting.shift()?.();
    }
  }

  private get hasRoom(): boolean {
    return this.running + 1 <= this.limit;
  }
}
