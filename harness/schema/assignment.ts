/**
 * A maximum one-to-one matching between `wanted` things and offers, grown one offer at a time.
 * Greedy pairing would let a loose expectation take the only value that a strict one accepts.
 */
export class Assignment<Wanted, Offer> {
  readonly pairs = new Map<Wanted, Offer>();

  constructor(
    private readonly wanted: readonly Wanted[],
    private readonly fits: (wanted: Wanted, offer: Offer) => boolean,
  ) {}

  get complete(): boolean {
    return this.pairs.size === this.wanted.length;
  }

  /** True when the offer made the matching larger. */
  offer(offer: Offer, visited = new Set<Wanted>()): boolean {
    const free = this.wanted.find((wanted) => !this.pairs.has(wanted) && this.fits(wanted, offer));
    if (free !== undefined) {
      this.pairs.set(free, offer);
      return true;
    }
    for (const [wanted, pairedOffer] of this.pairs) {
      if (visited.has(wanted) || !this.fits(wanted, offer)) continue;
      visited.add(wanted);
      if (this.offer(pairedOffer, visited)) {
        this.pairs.set(wanted, offer);
        return true;
      }
    }
    return false;
  }
}
