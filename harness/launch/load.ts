import { compile } from './compile.ts';
import type { ENTRIES } from './program.ts';

// Parsing and compiling would be most of a short run, so the build leaves bytecode beside each bundle.

const requireHere = process.getBuiltinModule('node:module').createRequire(import.meta.url);
const loaded: Record<string, unknown> = {};

function requireCompiled(name: string): unknown {
  if (!name.startsWith('./')) return loaded[name] ?? requireHere(name);
  if (!loaded[name]) {
    const module = { exports: {} };
    compile(requireHere.resolve(name)).runInThisContext()(module, requireCompiled, import.meta.url);
    loaded[name] = module.exports;
  }
  return loaded[name];
}

/** `imported` are packages that cannot be required. */
export function load(entry: keyof typeof ENTRIES, imported: Record<string, unknown> = {}): unknown {
  Object.assign(loaded, imported);
  return (requireCompiled('./program.cjs') as { ENTRIES: typeof ENTRIES }).ENTRIES[entry]();
}
