import { csvFormat } from './csv.ts';
import type { SuiteFormat } from './format.ts';
import { nativeFormat } from './native.ts';
import { proseEvalsFormat } from './prose-evals.ts';
import { triggerSetFormat } from './trigger-set.ts';

/** An input is read by the first format that takes it. */
export const SUITE_FORMATS: SuiteFormat[] = [csvFormat, triggerSetFormat, proseEvalsFormat, nativeFormat];
