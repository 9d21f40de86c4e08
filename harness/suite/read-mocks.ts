import type { Field } from '../base/files/field.ts';
import { isHttp } from '../skill/implementation.ts';
import { errorOf, type Outcome, outcomeOf } from '../skill/outcome.ts';
import type { Skill } from '../skill/skill.ts';

/** What an HTTP skill's endpoint answers. The call still goes through the skill's guardrails. */
export interface HttpMock {
  status: number;
  body?: unknown;
  delaySeconds: number;
  /** Break the connection with this message instead. */
  error?: string;
}

export type Mock = Outcome | { http: HttpMock };

export function readMocks(field: Field, skill: Skill): Mock[] {
  const mocks = field.oneOrMany().map((mock): Mock => {
    if (mock.only(['result', 'error', 'http']).entries().length !== 1) {
      mock.fail('a mock needs one of "result", "error" and "http"', 'Give exactly one of them.');
    }
    if (mock.has('http')) return { http: readHttpMock(mock.at('http'), skill) };
    return mock.has('error')
      ? { error: errorOf(mock.at('error').value) }
      : outcomeOf(mock.at('result').value);
  });
  if (mocks.length === 0)
    field.fail(`the mock of ${field.label} is empty`, 'Write {result: ...} or {error: ...}.');
  if (new Set(mocks.map((mock) => 'http' in mock)).size > 1) {
    field.fail('"http" mocks are mixed with others', 'Write every entry of the list as {http: ...}.');
  }
  return mocks;
}

function readHttpMock(field: Field, skill: Skill): HttpMock {
  if (!isHttp(skill))
    field.fail(`${skill.name} is not an HTTP endpoint`, 'Mock it with "result" or "error".');
  field.only(['status', 'body', 'delay', 'error']);
  return {
    status: field.at('status').given?.integer(200, 599) ?? 200,
    body: field.at('body').value,
    delaySeconds: field.at('delay').given?.number(0, 3600) ?? 0,
    error: field.at('error').given?.text(),
  };
}
