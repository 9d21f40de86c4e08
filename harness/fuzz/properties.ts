import { validateCall } from '../agent/validate-call.ts';
import { clip, formatPath, isObject, type JsonObject, own, textOf, valueAt } from '../base/json.ts';
import { TrialError } from '../base/trial-error.ts';
import type { Finding } from '../check/finding.ts';
import { Toolset } from '../model/toolset.ts';
import { formatProblems, problemsUnder } from '../schema/problem.ts';
import { isHttp } from '../skill/implementation.ts';
import type { Outcome, SkillError } from '../skill/outcome.ts';
import type { Skill } from '../skill/skill.ts';
import type { NearMiss } from './near-misses.ts';

// What must hold of one value. Each check returns the way in which it does not.

export type Breach = Pick<Finding, 'kind' | 'message'> | undefined;

const REFUSED = /^HTTP_(?:400|422)$/;
/** As the official SDKs word it. Their code, -32602, is also given for things that are not found. */
const REFUSED_BY_MCP =
  /input validation error|invalid arguments for tool|validation errors? for \w+Arguments/i;
const NOT_REACHED = /^(?:UNREACHABLE|HTTP_(?:3\d\d|401|403|405|408|429|50[234]))$/;

/** The agent's own gate, through which every call passes. */
export class Gatekeeper {
  private readonly tools: Toolset;

  constructor(private readonly skill: Skill) {
    this.tools = Toolset.of([skill]);
  }

  checkValid(args: JsonObject): Breach {
    const { error } = this.admit(args);
    if (error)
      return { kind: 'rejects-valid', message: `valid arguments were turned away: ${error.message}` };
    const { parameters } = this.skill;
    const filled = parameters.withDefaults(args);
    // Schemas made from Python give null as the default of whatever may be left out.
    const problems =
      filled === args ? [] : parameters.problems(filled).filter(({ path }) => valueAt(filled, path) !== null);
    return problems.length > 0
      ? { kind: 'bad-default', message: `with the defaults filled in, ${formatProblems(problems)}` }
      : undefined;
  }

  checkInvalid(miss: NearMiss): Breach {
    const { error } = this.admit(miss.value);
    return error
      ? namesField(error, miss)
      : { kind: 'accepts-invalid', message: `the agent let through ${describe(miss)}` };
  }

  private admit(value: unknown): { error?: SkillError } {
    return validateCall({ name: this.skill.name, arguments: JSON.stringify(value) }, this.tools, 0);
  }
}

/** Of the skill's code, or its endpoint, on valid arguments. */
export function checkRun(skill: Skill, { result, error }: Outcome): Breach {
  if (error) {
    const isRefused = skill.server
      ? REFUSED_BY_MCP.test(error.message)
      : isHttp(skill) && REFUSED.test(error.code);
    return isRefused
      ? { kind: 'rejects-valid', message: `the endpoint refused what the schema allows: ${brief(error)}` }
      : breakdownOf(skill, error);
  }
  const problems = problemsUnder(['result'], skill.returns?.problems(result) ?? []);
  return problems.length > 0
    ? { kind: 'invalid-result', message: `against "returns", ${formatProblems(problems)}` }
    : undefined;
}

/** Of an endpoint, on invalid arguments. */
export function checkRefusal(skill: Skill, miss: NearMiss, { error }: Outcome): Breach {
  if (!error) return { kind: 'accepts-invalid', message: `the endpoint accepted ${describe(miss)}` };
  const breach = breakdownOf(skill, error);
  return breach && { ...breach, message: `on ${describe(miss)}, ${breach.message}` };
}

/** Of the skill's own validator. `miss` is absent for valid arguments. */
export function checkValidator({ result, error }: Outcome, miss?: NearMiss): Breach {
  if (error?.code === 'TIMEOUT') return { kind: 'hang', message: `validate: ${error.message}` };
  const refuses = result === false || ['valid', 'ok', 'success'].some((key) => own(result, key) === false);
  const listed = Array.isArray(result) || typeof result === 'string' ? result.length > 0 : false;
  const complaint = error?.message ?? (refuses || listed ? textOf(result) : undefined);
  if (miss)
    return complaint === undefined
      ? { kind: 'accepts-invalid', message: `the validator accepted ${describe(miss)}` }
      : undefined;
  return complaint === undefined
    ? undefined
    : {
        kind: 'rejects-valid',
        message: `the validator refused what the schema allows: ${clip(complaint, 200)}`,
      };
}

/** A deliberate error is none. An endpoint that was not reached has shown nothing. */
function breakdownOf(skill: Skill, error: SkillError): Breach {
  if (isHttp(skill) && NOT_REACHED.test(error.code))
    throw new TrialError(
      `${skill.name} could not be fuzzed: ${brief(error)}`,
      'Check its address and key, and run again.',
    );
  if (error.code === 'TIMEOUT') return { kind: 'hang', message: error.message };
  const hasCrashed = error.code === 'CRASH' || (isHttp(skill) && /^HTTP_5/.test(error.code));
  return hasCrashed
    ? { kind: 'crash', message: error.code === 'CRASH' ? clip(error.message, 300) : brief(error) }
    : undefined;
}

function namesField({ message }: SkillError, miss: NearMiss): Breach {
  const [name] = miss.path;
  if (name === undefined || !isObject(miss.value) || message.includes(String(name))) return undefined;
  return {
    kind: 'unnamed-field',
    message: `the error for ${describe(miss)} does not name the field: ${clip(message, 200)}`,
  };
}

function describe({ path, mistake }: NearMiss): string {
  return `arguments in which ${formatPath(path) || 'the whole'} is ${/^wrong/.test(mistake) ? `of the ${mistake}` : mistake}`;
}

function brief({ code, message }: SkillError): string {
  return `${code}: ${clip(message, 200)}`;
}
