import type { Field } from './field.ts';

export interface AgentConfig {
  system?: string;
  /** Calls allowed in one turn, after which the model is offered no tools. */
  maxCalls: number;
  /** Run every case on to the final answer. */
  finish: boolean;
}

export function readAgentConfig(field: Field): AgentConfig {
  field.section(['system', 'maxCalls', 'finish']);
  return {
    system: field.at('system').given?.text(),
    maxCalls: field.at('maxCalls').given?.integer(1, 1000) ?? 8,
    finish: field.at('finish').given?.flag() ?? false,
  };
}
