import { execSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import lockfile from '../package-lock.json' with { type: 'json' };
import { writeNotices } from './notices.ts';

const FOR_EVERY_FILE = { bundle: true, outdir: 'dist', metafile: true, logLevel: 'warning' } as const;

const FOR_NODE = {
  ...FOR_EVERY_FILE,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  // Only devDependencies are bundled.
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
  minifyWhitespace: true,
  lineLimit: 200,
} satisfies BuildOptions;

/** Users would audit and update the installed copy of such a package, while the bundled one runs. */
function refuseInstalledCopies(folders: string[]): void {
  const nameOf = (folder: string): string | undefined => folder.split('node_modules/').at(-1);
  const installed = Object.entries(lockfile.packages)
    .filter(([, entry]) => !('dev' in entry || 'devOptional' in entry))
    .map(([folder]) => nameOf(folder));
  const both = folders.map(nameOf).filter((name) => installed.includes(name));
  if (both.length > 0)
    throw new Error(
      `Both bundled and installed: ${both.join(', ')}. Move what imports them to "dependencies".`,
    );
}

rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  // The entries share their code, and what is imported on demand gets a file of its own.
  build({
    ...FOR_NODE,
    entryPoints: {
      skillgauge: 'harness/cli/skillgauge.ts',
      index: 'harness/api/index.ts',
      vitest: 'harness/api/vitest.ts',
    },
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
  }),
  build({
    ...FOR_NODE,
    entryPoints: ['skill-worker.ts', 'server-wrapper.ts', 'skill_worker.py'].map(
      (name) => `harness/runtime/${name}`,
    ),
    loader: { '.py': 'copy' },
  }),
  // The HTML report inlines these two.
  build({
    ...FOR_EVERY_FILE,
    entryPoints: {
      'html-script': 'harness/report/html/browser/main.ts',
      'html-style': 'harness/report/html/style/report.css',
    },
    minify: true,
    target: 'es2022',
  }),
]);
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const bundled = [
  ...new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [])),
];
refuseInstalledCopies(bundled);
writeNotices(bundled);
execSync('tsc --project tsconfig.types.json', { stdio: 'inherit' });
