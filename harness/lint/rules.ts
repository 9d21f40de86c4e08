import { API_RULES } from './api-rules.ts';
import { DESCRIPTION_RULES } from './description-rules.ts';
import { ELEMENT_RULES } from './element-rules.ts';
import { RIVAL_RULES } from './rival-rules.ts';
import type { Rule } from './rule.ts';
import { SCHEMA_RULES } from './schema-rules.ts';
import { VERSION_RULE } from './version-rule.ts';

export const RULES: Rule[] = [
  ...SCHEMA_RULES,
  ...API_RULES,
  VERSION_RULE,
  ...RIVAL_RULES,
  ...DESCRIPTION_RULES,
  ...ELEMENT_RULES,
];
