// The cases are model-written and model-labelled.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { adoptConstraints, brokenConstraints } from '../../src/session/constraints';
import { emptySession } from '../../src/session/session';
import { readCases } from '../routing/corpus';

const adopt = (typed) => adoptConstraints(emptySession(), typed);
const leftAfter = ({ typed, next }) => {
  const { session, added } = adopt(typed);
  assert.equal(added.length, 1);
  return adoptConstraints(session, next).session.constraints.includes(added[0]);
};

const CHECKS = {
  stands: ({ typed, about }) => adopt(typed).added.some((text) => text.includes(about)),
  ends: ({ typed }) => adopt(typed).added.length === 0,
  retired: (each) => !leftAfter(each),
  holds: leftAfter,
  broken: ({ typed, file }) => brokenConstraints([typed], [file]).length === 1,
  unbroken: ({ typed, file }) => brokenConstraints([typed], [file]).length === 0,
};

describe('standing constraints as people type them', () => {
  const cases = readCases(join(import.meta.dirname, 'fixtures', 'constraints.jsonl'));
  for (const [outcome, check] of Object.entries(CHECKS)) {
    it(`get every "${outcome}" case right`, () => {
      assert.deepEqual(
        cases.filter((each) => each.expect === outcome && !check(each)),
        [],
      );
    });
  }
});
