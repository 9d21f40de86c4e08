import { execSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { bytecodeFileOf, compile } from '../harness/launch/compile.ts';
import manifest from '../package.json' with { type: 'json' };
import { writeNotices } from './notices.ts';

/** Large and seldom needed, so each gets a file of its own. The values are what is imported from it. */
const SET_APART: Record<string, string[]> = {
  tokenizer: ['gpt-tokenizer/encoding/o200k_base'],
  yaml: ['yaml'],
  prices: ['@pydantic/genai-prices'],
  mcp: ['@modelcontextprotocol/client', '@modelcontextprotocol/client/stdio'],
};

const FOR_NODE: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  // jsonc-parser's CommonJS build hides its imports from bundlers.
  mainFields: ['module', 'main'],
  // ajv is installed only for its types: every run needs it, so it is bundled too.
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
    (name) => name !== 'ajv',
  ),
  minifyWhitespace: true,
  lineLimit: 200,
  metafile: true,
  logLevel: 'warning',
};

const setApart: Plugin = {
  name: 'set apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^[@a-z]/ }, ({ path }) => {
      const name = Object.keys(SET_APART).find((key) => SET_APART[key]?.includes(path));
      return name === undefined ? undefined : { path: `./${name}.cjs`, external: true };
    }),
};

/** An ES module that hands out one entry of the bundle. */
async function writeEntry(name: 'index' | 'vitest', imports: string[] = []): Promise<void> {
  const entryPoints = [`harness/api/${name}.ts`];
  const { metafile } = await build({ entryPoints, format: 'esm', write: false, metafile: true });
  const names = Object.values(metafile.outputs).flatMap(({ exports }) => exports);
  const lines = [
    ...imports.map((module) => `import * as ${module} from '${module}';`),
    "import { load } from './load.js';",
    `export const { ${names.join(', ')} } = load('${name}', { ${imports.join(', ')} });`,
  ];
  writeFileSync(`dist/${name}.js`, `${lines.join('\n')}\n`);
}

function writeBytecode(bundle: string): void {
  // Otherwise it would hold only the top level, as V8 compiles each function on its first call.
  setFlagsFromString('--no-lazy');
  const script = compile(bundle);
  setFlagsFromString('--lazy');
  writeFileSync(bytecodeFileOf(bundle), script.createCachedData());
}

rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...FOR_NODE,
    entryPoints: ['harness/launch/program.ts'],
    outfile: 'dist/program.cjs',
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    plugins: [setApart],
  }),
  ...Object.entries(SET_APART).map(([name, paths]) =>
    build({
      ...FOR_NODE,
      stdin: { contents: paths.map((path) => `export * from '${path}';`).join('\n'), resolveDir: '.' },
      outfile: `dist/${name}.cjs`,
      format: 'cjs',
    }),
  ),
  build({
    ...FOR_NODE,
    entryPoints: {
      load: 'harness/launch/load.ts',
      skillgauge: 'harness/launch/bin.ts',
      'skill-worker': 'harness/runtime/skill-worker.ts',
      'server-wrapper': 'harness/runtime/server-wrapper.ts',
      skill_worker: 'harness/runtime/skill_worker.py',
    },
    loader: { '.py': 'copy' },
    outdir: 'dist',
    format: 'esm',
  }),
  // The HTML report inlines these two.
  build({
    entryPoints: {
      'html-script': 'harness/report/html/browser/main.ts',
      'html-style': 'harness/report/html/style/report.css',
    },
    outdir: 'dist',
    bundle: true,
    minify: true,
    target: 'es2022',
    metafile: true,
    logLevel: 'warning',
  }),
]);
writeNotices(results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {})));
await writeEntry('index');
await writeEntry('vitest', ['vitest']);
// The tokenizer is mostly data, which bytecode does not speed up.
for (const name of ['program', 'prices', 'mcp', 'yaml']) writeBytecode(`dist/${name}.cjs`);
execSync('tsc --project tsconfig.types.json', { stdio: 'inherit' });
