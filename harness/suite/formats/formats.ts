import { CSV_SUITE } from './csv.ts';
import type { SuiteFormat } from './format.ts';
import { NATIVE_SUITE } from './native.ts';
import { PROSE_EVALS } from './prose-evals.ts';
import { TRIGGER_SET } from './trigger-set.ts';

/** An input is read by the first format that takes it. */
export const SUITE_FORMATS: SuiteFormat[] = [CSV_SUITE, TRIGGER_SET, PROSE_EVALS, NATIVE_SUITE];
