import { defineConfig } from 'vitest/config';

const NEED_CHROMIUM = 'harness/**/browser/*.test.ts';

export default defineConfig(({ mode }) => ({
  test: {
    setupFiles: ['mocks/setup.ts'],
    testTimeout: 30_000,
    expect: { requireAssertions: true },
    // Chromium needs a core of its own, and one worker loads the product only once.
    ...(mode === 'browser'
      ? { include: [NEED_CHROMIUM], maxWorkers: 1, isolate: false }
      : { include: ['harness/**/*.test.ts'], exclude: [NEED_CHROMIUM], maxWorkers: 2 }),
  },
}));
