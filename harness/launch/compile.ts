import type { Script } from 'node:vm';

// An import of one of Node's modules would load all that it holds back, such as the streams of node:fs.
const { readFileSync } = process.getBuiltinModule('node:fs');
const vm = process.getBuiltinModule('node:vm');

export const PROGRAM_FILE = 'program.cjs';
/** Bytecode fits only the kind of Node that built it. */
export const BYTECODE_FILE = `program-${process.version}-${process.platform}-${process.arch}.bytecode`;

/** The bundle as a script whose value is a function of its `module`, `require` and address. */
export function compile(filename: string, cachedData?: Buffer): Script {
  const source = `(function (module, require, programUrl) {${readFileSync(filename, 'utf8')}\n})`;
  return new vm.Script(source, { filename, cachedData });
}
