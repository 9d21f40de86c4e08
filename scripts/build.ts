import { rmSync } from 'node:fs';
import { build } from 'esbuild';

// Bundled, because loading hundreds of small modules is most of a short run.
rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: { skillgauge: 'harness/cli/skillgauge.ts', 'skill-worker': 'harness/agent/skill-worker.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // jsonc-parser's CommonJS build hides its imports from bundlers.
  mainFields: ['module', 'main'],
  // jiti finds its compiler by path at run time.
  external: ['jiti'],
  // Bundled CommonJS packages still call require for Node's own modules.
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
