import { isObject, type JsonObject, textOf, valueAt } from '../../base/json.ts';
import type { ToolDefinition } from '../toolset.ts';

/** A few references to one another could otherwise expand without end. */
const MOST_EXPANSIONS = 200;

/** OpenAI's models are shown a tool as a TypeScript type, which leaves out bounds, patterns and formats. */
export function renderTool({ name, description, parameters }: ToolDefinition): string {
  const expanding = new Set<string>();
  let expansions = 0;

  function typeOf(schema: unknown): string {
    if (!isObject(schema)) return 'any';
    if (typeof schema.$ref === 'string') return referenced(schema.$ref);
    const options = schema.anyOf ?? schema.oneOf;
    if (Array.isArray(options) && !schema.properties) return options.map(typeOf).join(' | ');
    if (Array.isArray(schema.enum)) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
    if (schema.type === 'array') return `${typeOf(schema.items)}[]`;
    if (isObject(schema.properties)) return `{\n${membersOf(schema.properties, [schema.required].flat())}}`;
    return [schema.type ?? 'any'].flat().join(' | ').replace('integer', 'number');
  }

  function membersOf(properties: JsonObject, required: unknown[]): string {
    const members = Object.entries(properties).map(([key, property]) => {
      const { description: note, default: fallback } = isObject(property) ? property : ({} as JsonObject);
      const tail = fallback === undefined ? '' : ` // default: ${textOf(fallback)}`;
      return `${comment(note)}${key}${required.includes(key) ? '' : '?'}: ${typeOf(property)},${tail}\n`;
    });
    return members.join('');
  }

  function referenced(pointer: string): string {
    if (expanding.has(pointer) || ++expansions > MOST_EXPANSIONS) return 'any';
    expanding.add(pointer);
    const type = typeOf(valueAt(parameters, pointer.split('/').slice(1)));
    expanding.delete(pointer);
    return type;
  }

  const argument = Object.keys(parameters.properties ?? {}).length > 0 ? `_: ${typeOf(parameters)}` : '';
  return `${comment(description)}type ${name} = (${argument}) => any;\n\n`;
}

function comment(text: unknown): string {
  return text ? `// ${String(text).replaceAll('\n', '\n// ')}\n` : '';
}
