import { createRequire } from 'node:module';
import type { Ajv, Options, ValidateFunction } from 'ajv';
import type { FormatsPlugin } from 'ajv-formats';
import { cached } from '../base/cached.ts';
import type { JsonObject } from '../base/json.ts';
import { compilePattern, Pattern } from './pattern.ts';
import { subschemas } from './walk.ts';

export type SchemaVersion = 'draft-07' | '2020-12';

/** Throws a `SlowPattern`, for the schema that is in use to place. */
function unplacedPattern(source: string): Pattern {
  return new Pattern(compilePattern(source), (slow) => {
    throw slow;
  });
}

const OPTIONS: Options = {
  strict: false,
  logger: false,
  allErrors: true,
  verbose: true,
  ownProperties: true,
  // Without it, binary rounding makes 0.3 no multiple of 0.1.
  multipleOfPrecision: 9,
  meta: false,
  validateSchema: false,
  code: { optimize: false, regExp: Object.assign(unplacedPattern, { code: 'unplacedPattern' }) },
};

const sharedCompilers = new Map<string, Ajv>();
const sharedValidators = new Map<string, ValidateFunction>();

const require = createRequire(import.meta.url);

/** ajv is slow to load, so a command that reads no schema does without it. */
export function newAjv(draft: SchemaVersion, options: Options): Ajv {
  const Compiler = require(draft === 'draft-07' ? 'ajv' : 'ajv/dist/2020.js') as typeof Ajv;
  return new Compiler(options);
}

export function createCompiler(draft: SchemaVersion, useDefaults: boolean): Ajv {
  const compiler = newAjv(draft, { ...OPTIONS, useDefaults });
  (require('ajv-formats') as FormatsPlugin)(compiler);
  // ajv refuses draft 4's `id`, which later drafts ignore.
  return compiler.removeKeyword('id');
}

/** With `$async`, ajv would return a promise, which reads as "valid". */
export function bodyOf({ $schema, $async, ...body }: JsonObject): JsonObject {
  return body;
}

/** For a schema without ids or references. Most parameters differ only in their descriptions, and share the work. */
export function compileAlone(json: JsonObject, draft: SchemaVersion, useDefaults: boolean): ValidateFunction {
  const kind = `${draft} ${useDefaults}`;
  const parts = new Set<unknown>(Array.from(subschemas(json, []), ([, part]) => part));
  const key = JSON.stringify([kind, json], function (this: unknown, name: string, value: unknown): unknown {
    if (name === 'description' && parts.has(this)) return undefined;
    // JSON would spell YAML's .inf as null.
    return typeof value === 'number' && !Number.isFinite(value) ? { $number: String(value) } : value;
  });
  return cached(sharedValidators, key, () => sharedCompiler(draft, useDefaults).compile(bodyOf(json)));
}

export function sharedCompiler(draft: SchemaVersion, useDefaults: boolean): Ajv {
  return cached(sharedCompilers, `${draft} ${useDefaults}`, () => createCompiler(draft, useDefaults));
}
