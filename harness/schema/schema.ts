import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import type { Field } from '../config/field.ts';
import { messageOf } from '../config/input-error.ts';
import type { JsonObject, Path } from '../config/json.ts';
import { describeErrors, type Problem, pointerOf } from './problem.ts';

export type Draft = 'draft-07' | '2020-12';

/** Patterns written for Python often hold escapes such as `\_` that Unicode mode refuses. */
export function compilePattern(source: string, flags = ''): RegExp {
  try {
    return new RegExp(source, `${flags}u`);
  } catch {
    return new RegExp(source, flags);
  }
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
  code: { regExp: Object.assign((source: string) => compilePattern(source), { code: 'compilePattern' }) },
};

/** A JSON Schema that validates without coercion, and is compiled on first use. */
export class Schema {
  private compiler?: Ajv;
  private defaultsCompiler?: Ajv;
  private hasDefaults?: boolean;
  private readonly validators = new Map<string, ValidateFunction>();

  constructor(
    readonly json: JsonObject,
    readonly draft: Draft,
    readonly field: Field,
    /** Where a part of the schema was written. */
    readonly locate: (path: Path) => Field = (path) => field.at(...path),
  ) {}

  /** Empty when the value fits the schema, or the subschema at `path`. */
  problems(value: unknown, path: Path = []): Problem[] {
    const validate = this.validator(path);
    return validate(value) ? [] : describeErrors(validate.errors as ErrorObject[]);
  }

  accepts(value: unknown): boolean {
    return this.validator()(value);
  }

  withDefaults(value: JsonObject): JsonObject {
    this.hasDefaults ??= JSON.stringify(this.json).includes('"default":');
    if (!this.hasDefaults) return value;
    this.defaultsCompiler ??= this.createCompiler({ useDefaults: true });
    const copy = structuredClone(value);
    this.defaultsCompiler.validate('root', copy);
    return copy;
  }

  validator(path: Path = []): ValidateFunction {
    const key = path.length === 0 ? 'root' : `root#${pointerOf(path)}`;
    let validate = this.validators.get(key);
    if (validate) return validate;
    try {
      this.compiler ??= this.createCompiler({});
      validate = this.compiler.getSchema(key) as ValidateFunction;
    } catch (error) {
      this.field.fail(`broken schema: ${messageOf(error)}`, 'Correct the schema.');
    }
    this.validators.set(key, validate);
    return validate;
  }

  // Each schema has its own instance, so that two skills may use the same `$id`.
  private createCompiler(options: Options): Ajv {
    const compiler = new (this.draft === 'draft-07' ? Ajv : Ajv2020)({ ...OPTIONS, ...options });
    addFormats(compiler);
    // With `$async`, ajv would return a promise, which reads as "valid".
    const { $schema, $async, ...body } = this.json;
    // ajv refuses draft 4's `id`, which later drafts ignore.
    return compiler.removeKeyword('id').addSchema(body, 'root');
  }
}
