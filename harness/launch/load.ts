import { BYTECODE_FILE, compile, PROGRAM_FILE } from './compile.ts';
import type { ENTRIES } from './program.ts';

// Parsing and compiling would be most of a short run, so the build leaves bytecode beside the bundle.

const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const requireHere = process.getBuiltinModule('node:module').createRequire(import.meta.url);
const imported: Record<string, unknown> = {};

const bytecode = new URL(BYTECODE_FILE, import.meta.url);
const program = { exports: {} as { ENTRIES: typeof ENTRIES } };
const script = compile(requireHere.resolve(`./${PROGRAM_FILE}`), existsSync(bytecode) ? readFileSync(bytecode) : undefined);
script.runInThisContext()(program, (name: string) => imported[name] ?? requireHere(name), import.meta.url);

/** `modules` are packages that cannot be required, and that the caller has imported. */
export function load(entry: keyof typeof ENTRIES, modules: Record<string, unknown> = {}): unknown {
  Object.assign(imported, modules);
  return program.exports.ENTRIES[entry]();
}
