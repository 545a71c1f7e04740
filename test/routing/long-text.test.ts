// No timing is asserted: a pattern that is quadratic on this much text runs for minutes and meets the runner's time limit.
import assert from 'node:assert/strict';
import { findFacts } from '../../src/routing/guard/facts';
import { routeOffline } from '../../src/routing/offline/router';
import { requestFor } from '../support/small-model';

const UNITS = [
  'a',
  ' ',
  '\n',
  '.',
  '(',
  '`',
  "'a ",
  '1,',
  'a/',
  "don't touch a, ",
  'Non-goals:\n- ',
  '  at f (a.js:1)\n',
  '不要',
];

describe('long hostile text', () => {
  for (const unit of UNITS) {
    it(`is routed and searched for facts: ${JSON.stringify(unit)}`, () => {
      const prompt = `fix ${unit.repeat(2 ** 18 / unit.length)} x`;
      assert.ok(routeOffline(requestFor(prompt), null).downstream_prompt.startsWith(prompt));
      assert.ok(findFacts(`${prompt}\n\nin src/a.ts`).some(({ text }) => text === 'src/a.ts'));
    });
  }
});
