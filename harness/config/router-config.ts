import type { Field } from '../base/files/field.ts';
import type { JsonObject } from '../base/json.ts';
import { type ModelConfig, readModelConfig } from './model-config.ts';

const OPTIONS = {
  all: [],
  keywords: ['select', 'fallback'],
  search: ['top'],
  classifier: ['model'],
  layered: ['select'],
} as const;

export interface RouterConfig {
  type: keyof typeof OPTIONS;
  /** Whether a matched keyword offers only its skill, or that skill's whole group. */
  select: 'skills' | 'groups';
  /** What `keywords` offers when no keyword hits. */
  fallback: 'none' | 'all';
  top: number;
  /** The classifier; by default, the model under test. */
  model?: ModelConfig;
}

/** As a config would spell it, without the classifier's model. */
export function routerAsJson(router: RouterConfig): JsonObject {
  const keys = ['type' as const, ...OPTIONS[router.type]].filter((key) => key !== 'model');
  return Object.fromEntries(keys.map((key) => [key, router[key]]));
}

export function readRouterConfig(field: Field): RouterConfig {
  const isMapping = field.given && typeof field.value === 'object';
  const types = Object.keys(OPTIONS) as RouterConfig['type'][];
  const type = field.given ? (isMapping ? field.at('type') : field).choice(types) : 'all';
  if (isMapping) field.only(['type', ...OPTIONS[type]]);
  return {
    type,
    select: field.at('select').given?.choice(['skills', 'groups']) ?? 'skills',
    fallback: field.at('fallback').given?.choice(['none', 'all']) ?? 'none',
    top: field.at('top').given?.integer(1) ?? 10,
    model: field.at('model').given && readModelConfig(field.at('model')),
  };
}
