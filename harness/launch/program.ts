// The root of the one bundle. Each entry is evaluated only when it is asked for.

export const ENTRIES = {
  skillgauge: (): unknown => require('../cli/skillgauge.ts'),
  index: (): unknown => require('../api/index.ts'),
  vitest: (): unknown => require('../api/vitest.ts'),
};
