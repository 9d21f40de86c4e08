import type { JsonObject } from '../config/json.ts';
import type { Skill } from '../skill/skill.ts';
import { digest } from './digest.ts';

export interface ToolDefinition {
  name: string;
  description?: string;
  parameters: JsonObject;
  strict?: boolean;
}

// The names that OpenAI, Azure, Anthropic and Gemini all accept.
const LEGAL_NAME = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

/** The skills offered in a request, under names that every API accepts. */
export class Toolset {
  private static readonly built = new WeakMap<Skill[], Toolset>();
  static readonly empty = Toolset.of([]);

  readonly definitions: ToolDefinition[];
  readonly names: string[];
  readonly digest: string;
  private readonly byApiName = new Map<string, Skill>();
  private readonly byName = new Map<string, Skill>();
  private readonly apiNames = new Map<string, string>();

  /** Built once for each list, since most cases share the whole library. */
  static of(skills: Skill[]): Toolset {
    const toolset = Toolset.built.get(skills) ?? new Toolset(skills);
    Toolset.built.set(skills, toolset);
    return toolset;
  }

  private constructor(readonly skills: Skill[]) {
    this.names = skills.map(({ name }) => name);
    const taken = new Set(this.names);
    this.definitions = skills.map((skill) => {
      let name = skill.name;
      if (!LEGAL_NAME.test(name)) {
        name = legalName(name);
        if (taken.has(name) || /[^\x20-\x7e]/.test(skill.name) || skill.name.length > 64) {
          name = `${name.slice(0, 55)}_${digest(skill.name).slice(0, 8)}`;
        }
        taken.add(name);
      }
      this.byApiName.set(name, skill);
      this.byName.set(skill.name, skill);
      this.apiNames.set(skill.name, name);
      const { description, parameters, strict } = skill;
      return { name, description: description || undefined, parameters: parameters.json, strict };
    });
    this.digest = digest(JSON.stringify(this.definitions));
  }

  /** By API name, or by its own name, which a model may have read in a description. */
  find(name: string): Skill | undefined {
    return this.byApiName.get(name) ?? this.byName.get(name);
  }

  apiName(skillName: string): string {
    return this.apiNames.get(skillName) ?? skillName;
  }
}

export function legalName(name: string): string {
  return name
    .replace(/[^A-Za-z0-9_-]/g, '_')
    .replace(/^(?![A-Za-z_])/, '_')
    .slice(0, 64);
}
