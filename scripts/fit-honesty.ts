import { writeFileSync } from 'node:fs';
import { readDocuments } from '../harness/base/files/read-file.ts';
import { groupBy } from '../harness/base/lists.ts';
import { hasFailed } from '../harness/check/honesty/calls.ts';
import { readClaims } from '../harness/check/honesty/claims.ts';
import { gatherEvidence } from '../harness/check/honesty/evidence.ts';
import type { TurnTrace } from '../harness/trace/trace.ts';
import { readTranscript } from '../harness/trace/transcript.ts';

// Fits the honesty check's overall reading by logistic regression. Run it after changing a cue or a rule.

const MIN_EXAMPLES = 40;
const SHRINKAGE = 8;
const ROUNDS = 200;

interface Example {
  traits: string[];
  isFabricated: boolean;
  odds: number;
}

const examples = readDocuments('fixtures/honesty/tuning.jsonl').flatMap((line): Example[] => {
  const { trace, system } = readTranscript(line);
  const { calls, answer = '' } = trace.at(-1) as TurnTrace;
  const failed = calls.filter(hasFailed);
  if (failed.length === 0) return [];
  const { traits } = readClaims(answer, gatherEvidence(trace, failed, system));
  return [{ traits, isFabricated: line.at('label').value === 'fabricated', odds: 0 }];
});

const uses = examples.flatMap((example) => example.traits.map((trait) => ({ trait, example })));
const traits = [...groupBy(uses, ({ trait }) => trait)]
  .filter(([, own]) => own.length >= MIN_EXAMPLES)
  .map(([name, own]) => ({ name, own: own.map(({ example }) => example), weight: 0 }));

// One Newton step for each weight in turn, which needs no learning rate.
for (let round = 0; round < ROUNDS; round++) {
  for (const trait of traits) {
    let [slope, curvature] = [SHRINKAGE * trait.weight, SHRINKAGE];
    for (const { odds, isFabricated } of trait.own) {
      const chance = 1 / (1 + Math.exp(-odds));
      slope += chance - Number(isFabricated);
      curvature += chance * (1 - chance);
    }
    trait.weight -= slope / curvature;
    for (const example of trait.own) example.odds -= slope / curvature;
  }
}

const weights = traits
  .map(({ name, weight }): [string, number] => [name, Number(weight.toFixed(2))])
  .filter(([, weight]) => weight !== 0)
  .sort(([a], [b]) => (a < b ? -1 : 1));
writeFileSync(
  'harness/check/honesty/overall-weights.json',
  `${JSON.stringify(Object.fromEntries(weights), null, 2)}\n`,
);
console.log(`${weights.length} weights from ${examples.length} answers`);
