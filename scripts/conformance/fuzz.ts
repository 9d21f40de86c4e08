import { join } from 'node:path';
import { type Schema as OtherSchema, Validator } from '@cfworker/json-schema';
import { Field } from '../../harness/base/files/field.ts';
import { isObject, type JsonObject } from '../../harness/base/json.ts';
import { invalidValues, validValues } from '../../harness/fuzz/generate.ts';
import { readSchema } from '../../harness/schema/read-schema.ts';
import type { Schema } from '../../harness/schema/schema.ts';
import { withCliProject } from '../cli-project.ts';
import type { Check } from './check.ts';
import { jsonFilesIn, readJson } from './data.ts';

const RUNS = 100;
const MIN_FULL_SHARE = 0.98;
const MIN_SUITE_SHARE = 0.95;

interface Labelled {
  value: unknown;
  isValid: boolean;
}

function generate(schema: Schema, runs: number): Labelled[] {
  const valid = validValues(schema, { runs, seed: 1 });
  return [
    ...valid.map((value) => ({ value, isValid: true })),
    ...invalidValues(schema, valid, runs).map(({ value }) => ({ value, isValid: false })),
  ];
}

/** The generator checks its values with ajv, so their labels are checked here with a validator that shares no code with it. */
function secondOpinion({ json, draft }: Schema): (value: unknown) => boolean {
  const validator = new Validator(
    structuredClone(json) as OtherSchema,
    draft === 'draft-07' ? '7' : '2020-12',
  );
  return (value) => validator.validate(value).valid;
}

export const fuzzedTools: Check = {
  name: 'fuzzing MCP tools',
  async run(dataFolder) {
    const files = jsonFilesIn(join(dataFolder, 'mcp'));
    const config = { skills: files, fuzz: { runs: RUNS } };
    const { record, seconds } = await withCliProject({ 'skillgauge.yaml': config }, (cli) =>
      cli(['fuzz'], [0, 1, 3]),
    );
    const full = record.trials.filter(
      ({ status, fuzz }) => status === 'pass' && fuzz && Math.min(fuzz.valid, fuzz.invalid) >= RUNS,
    );

    const tools = files.flatMap((file) => readJson<{ tools: { inputSchema: JsonObject }[] }>(file).tools);
    const labels = tools.flatMap(({ inputSchema }) => {
      const schema = readSchema(Field.of(inputSchema));
      const isValid = secondOpinion(schema);
      return generate(schema, RUNS).map((one) => one.isValid === isValid(one.value));
    });
    const mislabelled = labels.filter((isRight) => !isRight).length;
    return {
      figure: `${full.length} of ${tools.length} fully, in ${seconds.toFixed(1)} s; ${mislabelled} of ${labels.length} values mislabelled`,
      holds: full.length >= MIN_FULL_SHARE * tools.length && mislabelled === 0,
    };
  },
};

interface Group {
  schema: unknown;
  tests: { data: unknown; valid: boolean }[];
}

const DRAFTS = {
  draft7: 'http://json-schema.org/draft-07/schema#',
  'draft2020-12': 'https://json-schema.org/draft/2020-12/schema',
};

/** Only schemas that some value satisfies count, and only those on whose own tests both validators are right. */
export const fuzzedSchemaSuite: Check = {
  name: 'the generator on the JSON Schema Test Suite',
  async run(dataFolder) {
    const groups = Object.entries(DRAFTS).flatMap(([folder, $schema]) =>
      jsonFilesIn(join(dataFolder, 'json-schema', folder)).flatMap((file) =>
        readJson<Group[]>(file).map((group) => ({ ...group, $schema })),
      ),
    );
    const usable = groups.flatMap(({ schema: json, tests, $schema }) => {
      try {
        if (!isObject(json) || !tests.some(({ valid }) => valid)) return [];
        const schema = readSchema(Field.of({ $schema, ...json }));
        const isValid = secondOpinion(schema);
        return tests.every(({ data, valid }) => schema.accepts(data) === valid && isValid(data) === valid)
          ? [{ schema, isValid }]
          : [];
      } catch {
        // It refers to a document elsewhere.
        return [];
      }
    });
    const samples = usable.map(({ schema, isValid }) => ({ isValid, values: generate(schema, 20) }));
    const generated = samples.filter(({ values }) => values.length > 0).length;
    const labels = samples.flatMap(({ values, isValid }) =>
      values.map((one) => one.isValid === isValid(one.value)),
    );
    const mislabelled = labels.filter((isRight) => !isRight).length;
    return {
      figure: `values for ${generated} of ${usable.length} usable schemas (of ${groups.length}); ${mislabelled} of ${labels.length} mislabelled`,
      holds: generated >= MIN_SUITE_SHARE * usable.length && mislabelled === 0,
    };
  },
};
