import { SearchIndex } from '../harness/agent/router/search.ts';
import { Field } from '../harness/base/files/field.ts';
import { readSkill } from '../harness/skill/read-skill.ts';
import { makeTools, sentences } from './workload.ts';

const QUERIES = 5000;

export function benchSearch(): object[] {
  return [100, 1000, 10_000].map((size) => {
    const index = new SearchIndex(makeTools(size).map((tool) => readSkill(Field.of(tool))));
    const sentence = sentences(2);
    const queries = Array.from({ length: QUERIES }, () => sentence(20));
    const started = performance.now();
    for (const query of queries) index.search(query, 10);
    return { skills: size, 'ms a query': Number(((performance.now() - started) / QUERIES).toFixed(3)) };
  });
}
