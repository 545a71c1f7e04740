import assert from 'node:assert/strict';
import { checkBrief } from '../../../src/routing/guard/guard';
import { fileIndexOf } from '../../../src/workspace/file-index';
import { fixture, readCases, scoreBriefs } from '../corpus';

const files = fileIndexOf(['src/session.js', 'src/cart/CartRow.tsx', 'jest.config.js']);
const check = (typed, brief, memory = []) => checkBrief({ typed, brief, memory, files });

describe('the guard', () => {
  const kept = [
    ['Fix the bug.\n\nClarification: src/session.js', 'Fix the bug in src/session.js.'],
    ['round the prices', 'The prices are in `CartRow`, in src/cart/CartRow.tsx. Done when jest passes.'],
    ['poll every 30s, at most three times', 'Set the interval to 30 seconds:\n1. Poll.\n2. Stop after 3 tries.'],
    ['make it 5 min', 'The delay in parseRange becomes 5 minutes.', ['Fixed parseRange.']],
    ['tidy the readme', 'Shorten the README.'],
    ["fix it, don't touch migrations", 'Fix the session without touching migrations.'],
    ["fix it, don't touch migrations", 'Fix the session. Leave migrations alone.'],
    ["the tests don't pass", 'Make the tests pass.'],
    ["don't forget to update the snapshot", 'Afterwards, update the snapshot.'],
    ['cache the rates, but not the errors', 'Errors must not be cached.'],
    ['should we drop the legacy tables?', 'Should the legacy tables go? Change nothing yet.'],
    ['arregla el pago sin tocar las migraciones', 'Corrige el pago. No debes tocar las migraciones.'],
  ];
  for (const [typed, brief, memory] of kept) {
    it(`keeps ${JSON.stringify(brief)}`, () => assert.deepEqual(check(typed, brief, memory), { brief, fault: null }));
  }

  const addNothing = [
    ['fix the cart', ' \n'],
    ['fix parseRange, please', 'Fix ParseRange please!'],
    ['should we drop the legacy tables?', 'drop the legacy tables'],
    ['delete the old backups', 'Delete the backups.'],
    ['Do not touch migrations or tests.', 'Do not touch migrations.'],
    ['yup, that fixed it. now add a progress bar', 'That fixed it. Now add a progress bar.'],
  ];
  for (const [typed, brief] of addNothing) {
    it(`leaves out ${JSON.stringify(brief)}`, () => assert.deepEqual(check(typed, brief), { brief: '', fault: null }));
  }

  const dropped = [
    ['fix the cart', 'Fix src/cart/Total.tsx.', /named "src\/cart\/Total.tsx"/],
    ['fix the cart', 'Fix src/session.js:40.', /named "src\/session.js:40"/],
    ['add an audit helper to the utils', 'Put it in utils/audit.', /named "utils\/audit"/],
    ['fix user_id_old', 'Repair user_id.', /named "user_id"/],
    ['prune with --dry-run', 'Prune with --dry.', /named "--dry"/],
    ['say "Save draft"', 'The label is "Save a draft".', /named "Save a draft"/],
    ['wait 30s', 'Wait 30 minutes.', /named "30 minutes"/],
    ['wait 15 ms', 'Wait 5 ms.', /named "5 ms"/],
    ['keep ten backups', 'Keep twenty backups.', /named "twenty"/],
    ['add it with pnpm', 'Install it with npm.', /named "npm"/],
    ['send the mail', 'Send the mail through Postmark.', /named "Postmark"/],
    ['clean up', 'Run `rm -rf build` first.', /named "rm -rf build"/],
    ['fix the cart', 'Repair the cart and', /cut off/],
    ['fix the checkout', 'Repair the check', /cut off/],
    ['fix the cart', 'Repair the cart (the total', /cut off/],
    ['fix the cart', 'Okay, the user wants the cart fixed.', /reasoning/],
    ['fix the cart', 'It is vague.</think> Repair the cart.', /reasoning/],
    ['fix the cart', 'Repair the cart. '.repeat(200), /longer/],
    ['Do not touch migrations.', 'Do not hesitate to touch migrations.', /without its negation/],
    ['Don’t touch migrations.', 'Touch migrations, and do not stop.', /without its negation/],
    ['the slug shouldnt change', 'The slug should change.', /without its negation/],
    ['dedupe without changing the order', 'Dedupe, and change the order.', /without its negation/],
    ['arregla el pago sin tocar las migraciones', 'Puedes tocar las migraciones.', /without its negation/],
    ['no need to update the docs, fix the regex', 'Fix the regex and update the docs.', /without its negation/],
    ['run the linter afterwards', 'Do not run the linter.', /against your prompt/],
    ['不要修改数据库', '请修改数据库。', /without its negation/],
  ];
  for (const [typed, brief, reason] of dropped) {
    it(`drops ${JSON.stringify(brief.slice(0, 50))}`, () => {
      const checked = check(typed, brief);
      assert.equal(checked.brief, '');
      assert.match(checked.fault, reason);
    });
  }

  for (const name of ['rewrites.jsonl', 'more-rewrites.jsonl']) {
    it(`sends nine in ten faithful briefs of ${name}`, () => {
      const { faithful, dropped, leftOut } = scoreBriefs(readCases(fixture(name)));
      assert.ok(
        dropped.length + leftOut.length <= faithful.length / 10,
        dropped.map(({ rewrite }) => rewrite).join('\n'),
      );
    });
  }

  it('sends no brief of rewrites.jsonl with a false identifier, number or file', () => {
    const { misleading } = scoreBriefs(readCases(fixture('rewrites.jsonl')));
    assert.deepEqual(
      misleading.filter(({ fault }) => /identifier|number|file/.test(fault)),
      [],
    );
  });
});
