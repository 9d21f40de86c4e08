// The root of the one bundle. Each entry is evaluated only when it is asked for.

export const ENTRIES = {
  skillgauge: (): unknown => require('../cli/skillgauge.ts'),
  index: (): unknown => require('../library/index.ts'),
  vitest: (): unknown => require('../library/vitest.ts'),
};
