import { TrialError } from '../../base/trial-error.ts';
import type { ModelConfig } from '../../config/model-config.ts';
import type { Model, ModelRequest, Reply, TokenCounts } from '../model.ts';
import type { Price } from './prices.ts';
import { leastTokens } from './prompt-size.ts';

const CAP_PARAMS = ['max_tokens', 'max_completion_tokens', 'max_output_tokens'];
/** Used until a reply has shown how long replies are, and how far the server's count exceeds our estimate. */
const FIRST_GUESS = { output: 100, inputFactor: 2 };

/** A limit on what one command may spend. A request starts only if its worst likely cost still fits. */
export class Budget {
  private spent = 0;
  private readonly running = new Map<Promise<unknown>, number>();
  private isSpent = false;

  constructor(private readonly dollars: number) {}

  limit(model: Model, { params }: ModelConfig, price: Price): Model {
    const cap = CAP_PARAMS.map((key) => params[key]).find((value) => typeof value === 'number');
    let largest: typeof FIRST_GUESS | undefined;
    const worstOf = (size: number): TokenCounts => ({
      input: Math.ceil(size * (largest ?? FIRST_GUESS).inputFactor),
      output: cap ?? (largest ? 2 * largest.output : FIRST_GUESS.output),
    });

    const ask = async (request: ModelRequest, size: number): Promise<Reply> => {
      const reply = await model.reply(request);
      const usage = reply.usage ?? worstOf(size);
      this.spent += price(usage);
      largest = {
        inputFactor: Math.max(largest?.inputFactor ?? 1, usage.input / size),
        output: Math.max(largest?.output ?? 0, reply.usage?.output ?? FIRST_GUESS.output),
      };
      return reply;
    };
    return {
      reply: async (request) => {
        const size = Math.max(1, leastTokens(request));
        // The first request is sent alone, since its cost is only a guess.
        while (this.running.size > 0 && (!largest || !this.fits(price(worstOf(size)))))
          await Promise.race(this.running.keys());
        return this.reserving(price(worstOf(size)), () => ask(request, size));
      },
    };
  }

  private fits(cost: number): boolean {
    return (
      [...this.running.values()].reduce((sum, reserved) => sum + reserved, this.spent + cost) <= this.dollars
    );
  }

  private reserving(cost: number, ask: () => Promise<Reply>): Promise<Reply> {
    this.isSpent ||= !this.fits(cost);
    if (this.isSpent)
      throw new TrialError(
        `a further request could pass --max-cost ${this.dollars}`,
        'Run again, or raise it. What was paid for is kept.',
      );
    const reply = ask();
    const ended: Promise<unknown> = reply.catch(() => {}).then(() => this.running.delete(ended));
    this.running.set(ended, cost);
    return reply;
  }
}
