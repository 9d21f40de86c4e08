import { type JsonObject, show } from '../base/json.ts';
import { type Form, formsOf } from '../fuzz/forms.ts';
import type { SchemaNode, Shape } from '../schema/schema-node.ts';

/** Why no value can fit, where that can be proved. A property that is set to false is forbidden on purpose. */
export function contradictionIn(node: SchemaNode): string | undefined {
  const conflicts = formsOf(node).map((form) =>
    form.choices ? conflictOfChoices(form, node) : conflictIn(form.shape, form.type),
  );
  if (conflicts.includes(undefined) || node.isFalse) return undefined;
  const choices = node.shapes()[0]?.choices;
  return (
    conflicts[0] ?? (choices ? `none of ${show(choices)} is of its type` : 'its types exclude each other')
  );
}

function conflictOfChoices({ shape, choices = [] }: Form, node: SchemaNode): string | undefined {
  const someFits = isBareEnum(shape) || choices.some((choice) => node.problems(choice).length === 0);
  return someFits ? undefined : `none of ${show(choices)} fits its other keywords`;
}

/** With nothing but a type beside its choices, there is no need to compile a validator. */
function isBareEnum({ nodes }: Shape): boolean {
  const bare = /^(?:type|enum|const|description|title|default|anyOf|oneOf|\$ref)$/;
  return nodes.every(({ json }) => Object.keys(json).every((key) => bare.test(key)));
}

function conflictIn({ nodes, required, json }: Shape, type: string): string | undefined {
  const limit = (pick: (...values: number[]) => number, keyword: string): number =>
    pick(...nodes.map((node) => node.json[keyword]).filter((value) => typeof value === 'number'));
  const counted = { string: 'Length', array: 'Items', object: 'Properties' }[type];
  if (isEmptySchema(json.not)) return '"not" forbids everything';
  if (counted) {
    const least = Math.max(limit(Math.max, `min${counted}`), type === 'object' ? new Set(required).size : 0);
    return least > limit(Math.min, `max${counted}`) ? `max${counted} is below ${least}` : undefined;
  }
  if (type !== 'number' && type !== 'integer') return undefined;
  const [low, high] = [limit(Math.max, 'minimum'), limit(Math.min, 'maximum')];
  const [above, below] = [limit(Math.max, 'exclusiveMinimum'), limit(Math.min, 'exclusiveMaximum')];
  const step = Number(json.multipleOf ?? Number(type === 'integer'));
  const first =
    step > 0
      ? step * Math.max(Math.ceil(low / step - 1e-9), Math.floor(above / step + 1e-9) + 1)
      : Math.max(low, above);
  const isEmpty = first > high + 1e-9 || first >= below || above >= high;
  return isEmpty && Number.isFinite(first) ? `no ${type} lies within its bounds` : undefined;
}

function isEmptySchema(json: unknown): boolean {
  return json === true || (typeof json === 'object' && Object.keys(json as JsonObject).length === 0);
}
