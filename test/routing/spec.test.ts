import assert from 'node:assert/strict';
import { withNamedTests } from '../../src/checks/named-tests';
import { verdictText } from '../../src/checks/record';
import { testsNamedIn } from '../../src/routing/brief';
import { strayFiles } from '../../src/text/strays';

describe("the small model's spec", () => {
  it('marks all that a question changed, and what is far from a pinpoint task', () => {
    const near = ['src/cart/Cart.tsx', 'src/cart/row.ts', 'test/cart.test.ts', 'tests/test_cart.py'];
    const changed = [...near, 'src/auth/session.ts', 'package.json'];
    const spec = { intent: 'act', scope: 'pinpoint', target_files: ['src/cart/Cart.tsx'] };
    assert.deepEqual(strayFiles(spec, changed), ['src/auth/session.ts', 'package.json']);
    assert.deepEqual(strayFiles({ ...spec, intent: 'explain' }, changed), changed);
    assert.deepEqual(strayFiles({ ...spec, scope: 'localized' }, changed), []);
    assert.deepEqual(strayFiles({ ...spec, target_files: [] }, changed), []);
  });

  it('names the tests of the brief, and not of the list of files after it', () => {
    const said = 'Fix src/cart.js. Done when test/cart.test.js and tests/test_a.py::test_total pass.';
    const decision = { smallModel: {}, spec: { downstream_prompt: said }, brief: `${said}\nFiles: test/b.test.js` };
    assert.deepEqual(testsNamedIn(decision), ['test/cart.test.js', 'tests/test_a.py::test_total']);
    assert.deepEqual(testsNamedIn({ ...decision, brief: null }), []);
  });

  for (const [command, isPartial, ran] of [
    ['npx jest test/cart.test.js', true, 'by-name'],
    ['npx jest', false, 'suite'],
    ['npx jest test/my-cart.test.js', true, 'no'],
    ['npx eslint test/cart.test.js', false, 'no'],
  ]) {
    it(`says ${ran} of a named test after ${command}`, () => {
      const runs = [{ command, isPartial, status: 'passed' }];
      const checks = withNamedTests({ state: 'passed', runs }, ['test/cart.test.js'], import.meta.dirname);
      assert.deepEqual(checks.named, [{ test: 'test/cart.test.js', ran }]);
      assert.equal(verdictText(checks).endsWith('not seen to run: test/cart.test.js'), ran === 'no');
    });
  }
});
