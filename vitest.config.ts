import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['harness/**/*.test.ts'],
    setupFiles: ['mocks/setup.ts'],
    maxWorkers: 2,
    testTimeout: 30_000,
  },
});
