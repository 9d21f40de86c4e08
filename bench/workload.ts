const SYLLABLES = ['ka', 'lo', 'mi', 'ren', 'tor', 'vas', 'pel', 'du', 'shi', 'gon', 'bar', 'zu'];

/** Made-up sentences in which, as in real text, a few words are common and most are rare. */
export function sentences(seed: number): (words: number) => string {
  let state = seed;
  const word = (): string => {
    state = (state * 48_271) % 2_147_483_647;
    const rank = Math.floor(5000 ** (state / 2_147_483_647)) + SYLLABLES.length;
    return [...rank.toString(SYLLABLES.length)]
      .map((digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)])
      .join('');
  };
  return (words) => Array.from({ length: words }, word).join(' ');
}

export function makeTools(count: number): { name: string; description: string; parameters: object }[] {
  const sentence = sentences(1);
  const text = (): object => ({ type: 'string', description: sentence(12) });
  return Array.from({ length: count }, (_item, index) => ({
    name: `tool_${index}`,
    description: sentence(40),
    parameters: {
      type: 'object',
      properties: { query: text(), place: text(), note: text() },
      required: ['query'],
    },
  }));
}
