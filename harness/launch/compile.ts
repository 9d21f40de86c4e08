import type { Script } from 'node:vm';

// An import of one of Node's modules would load all that it holds back, such as the streams of node:fs.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const vm = process.getBuiltinModule('node:vm');

/** Bytecode fits only the kind of Node that built it. Any other compiles the bundle as usual. */
export function bytecodeFileOf(bundle: string): string {
  return `${bundle}.${process.version}-${process.platform}-${process.arch}.bytecode`;
}

/** A CommonJS bundle, as a script whose value is a function of its `module`, `require` and address. */
export function compile(bundle: string): Script {
  const source = `(function (module, require, bundleUrl) {${readFileSync(bundle, 'utf8')}\n})`;
  const bytecode = bytecodeFileOf(bundle);
  return new vm.Script(source, {
    filename: bundle,
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  });
}
