import { expect, test } from 'vitest';
import { hypothesesOf } from './hypotheses.ts';

const trials = (count, isGood) => Array(count).fill({ status: isGood ? 'pass' : 'fail', routed: isGood });

/** A case that passed every fresh sample on the baseline, and fails every one now. */
const broken = (id, skill, rounds, measure = 'routing') => ({
  subject: { case: id, stage: 'model', groups: [skill], critical: false },
  measure,
  direction: 'worse',
  fresh: { before: trials(rounds, true), after: trials(rounds, false) },
});

test('the more skills are suspected, the more evidence each needs', () => {
  const isProved = (skills, rounds) => {
    const flips = Array.from({ length: skills }, (_item, skill) =>
      ['a', 'b'].map((id) => broken(`${skill}${id}`, `skill${skill}`, rounds)),
    ).flat();
    return hypothesesOf(flips, 'worse', () => 2)
      .find(({ group }) => group === 'skill0')
      .isProved();
  };
  expect([isProved(1, 4), isProved(10, 4), isProved(10, 6)]).toEqual([true, false, true]);
});

test('the whole suite needs more evidence when two of its measures are suspected', () => {
  const isProved = (measures, cases) => {
    const flips = measures.flatMap((measure) =>
      Array.from({ length: cases }, (_item, at) => broken(`${measure}${at}`, `skill${at}`, 8, measure)),
    );
    return hypothesesOf(flips, 'worse', () => 2)
      .find(({ group }) => group === undefined)
      .isProved();
  };
  const both = ['routing', 'pass'];
  expect([isProved(['routing'], 6), isProved(both, 6), isProved(both, 7)]).toEqual([true, false, true]);
});
