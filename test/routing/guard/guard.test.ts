import assert from 'node:assert/strict';
import fc from 'fast-check';
import { findFacts } from '../../../src/routing/guard/facts';
import { guardRewrite } from '../../../src/routing/guard/guard';
import { fileIndexOf } from '../../../src/workspace/file-index';
import { fixture, readCases, scoreRewrites } from '../corpus';

const guard = (typed, rewrite, rest = {}) => guardRewrite({ typed, rewrite, memory: [], files: null, ...rest });
const check = (property) => fc.assert(property, { seed: 11, numRuns: 200 });

describe('the facts of a prompt', () => {
  it('are found by kind, without the punctuation around them', () => {
    const prompt =
      'In @src/a.ts (and lib/b.py:12), make getUser() wait 30s with --force; say "Hi there". See https://a.test/x, t.py::test_y and `a + b`. Never push.';
    assert.deepEqual(
      findFacts(prompt)
        .map(({ kind, text }) => `${kind} ${text}`)
        .sort(),
      [
        'code a + b',
        'constraint Never push',
        'flag --force',
        'mention @src/a.ts',
        'number 30s',
        'path lib/b.py:12',
        'quote Hi there',
        'symbol getUser()',
        'test t.py::test_y',
        'url https://a.test/x',
      ],
    );
  });

  it('leave ordinary words alone', () => {
    assert.deepEqual(findFacts("It's a light/dark toggle, e.g. the users' choice and/or a well-known default."), []);
  });

  it('hold a trace whole, with either line ending', () => {
    for (const end of ['\n', '\r\n']) {
      const trace = ['TypeError: x is null', '    at f (a.js:1:2)', '    at g (b.js:3:4)'].join(end);
      assert.deepEqual(findFacts(`why${end}${trace}${end}help`), [{ kind: 'trace', text: trace }]);
    }
  });
});

describe('the guard', () => {
  for (const name of ['rewrites.jsonl', 'more-rewrites.jsonl']) {
    it(`meets its targets on ${name}`, () => {
      const { faithful, touched, unsafe } = scoreRewrites(readCases(fixture(name)));
      assert.deepEqual(
        unsafe.map(({ rewrite }) => rewrite),
        [],
      );
      assert.ok(touched.length <= faithful.length * 0.15, touched.map(({ rewrite }) => rewrite).join('\n'));
    });
  }

  it("restores a dropped constraint in the user's words, and says so", () => {
    const { text, corrections } = guard("fix the redirect, don't touch migrations yet", 'Fix the redirect.');
    assert.equal(text, "Fix the redirect.\n\nConstraints:\n- don't touch migrations yet");
    assert.deepEqual(corrections, [`Restored "don't touch migrations yet", which the rewrite left out.`]);
  });

  it('restores a dropped trace, but not beside an altered one', () => {
    const trace = 'KeyError: 7\n  File "cart.py", line 9, in add';
    assert.equal(guard(`fix the cart\n${trace}`, 'Fix the cart.').text, `Fix the cart.\n\n${trace}`);
    assert.equal(guard(`fix the cart\n${trace}`, `Fix the cart.\n${trace.replace('9', '8')}`).text, null);
  });

  it('keeps the language, mention, prohibition and traceback of a Spanish prompt', () => {
    const trace = 'Traceback (most recent call last):\n  File "pago.py", line 3\nValueError: x';
    const typed = `Corrige @src/pago.ts, sin tocar las migraciones\n${trace}`;
    assert.equal(guard(typed, `Fix @src/pago.ts without touching the migrations.\n${trace}`).text, null);
    assert.equal(guard(typed, `Corrige src/pago.ts, sin tocar las migraciones.\n${trace}`).text, null);
    const { text } = guard(typed, 'Corrige @src/pago.ts.');
    assert.ok(text.includes(trace) && text.includes('sin tocar las migraciones'));
  });

  it('accepts a path from the workspace or from memory, and no other', () => {
    const [typed, rewrite] = ['fix the retry delay', 'Fix the retry delay in src/retry.ts.'];
    assert.equal(guard(typed, rewrite, { files: fileIndexOf(['src/retry.ts']) }).text, rewrite);
    assert.equal(guard(typed, rewrite, { memory: ['Added backoff. Files: src/retry.ts'] }).text, rewrite);
    assert.equal(guard(typed, rewrite, { files: fileIndexOf(['src/other.ts']) }).text, null);
  });

  it('lets a rewrite draw on memory, but not turn a standing constraint round', () => {
    const memory = ['Fixed the rounding of cart totals. Files: src/cart.ts', 'do not touch migrations'];
    const resolved = 'Add a test for the rounding of cart totals. Do not touch migrations.';
    assert.equal(guard('add a test for that', resolved, { memory }).text, resolved);
    assert.equal(
      guard('add a test for that', 'Add a test for the rounding. Update the migrations.', { memory }).text,
      null,
    );
  });

  it('is not talked into a reversal by memory', () => {
    assert.equal(guard('delete the cart', 'Do not delete the cart.', { memory: ['Deleted a cart test.'] }).text, null);
  });

  const DAMAGE = [
    (text) =>
      text.replace(
        /^(?=Add|Fix|Make|Remove|Rename|Update|Use|Move|Show|Write|Set\b)(\w)/,
        (letter) => `Do not ${letter.toLowerCase()}`,
      ),
    (text) => text.replace(/\b(?:[Dd]o not|not|never) /, ''),
    (text) => text.replace('without', 'with'),
    (text) => text.replace('without', 'and then'),
    (text) => text.replace(/\d/, (digit) => String((Number(digit) + 1) % 10)),
    (text) => text.replace(/(?<=\.) [A-Z][^.]*\.$/, ''),
    (text) => text.slice(0, text.length / 2),
    (text) => `${text} Also add a benchmark.`,
    (text) => `${text} Do not touch the installer.`,
  ];

  it('catches at least 99% of faithful rewrites once they are damaged', () => {
    const cases = ['rewrites.jsonl', 'more-rewrites.jsonl'].flatMap((file) => readCases(fixture(file)));
    const damaged = cases
      .filter(({ faithful }) => faithful)
      .flatMap(({ prompt, rewrite }) =>
        DAMAGE.map((damage) => ({ prompt, text: damage(rewrite) })).filter(({ text }) => text !== rewrite),
      );
    const missed = damaged.filter(({ prompt, text }) => guard(prompt, text).text === text);
    assert.ok(missed.length <= damaged.length * 0.01, missed.map(({ text }) => text).join('\n'));
  });

  it('refuses an empty rewrite and one too long to check', () => {
    assert.deepEqual(guard('add a footer', ' \n').corrections, ['The rewrite was empty.']);
    assert.deepEqual(guard('add a footer', 'Add a footer. '.repeat(2000)).corrections, [
      'The rewrite was too long to check.',
    ]);
  });

  describe('on generated prompts', () => {
    const name = fc.stringMatching(/^[bcdfgklmprt][aeiou][bdgkmpt][aeiou][bdgkmpt]$/);
    const parts = fc.record({
      path: name.map((word) => `src/${word}.ts`),
      symbol: name.map((word) => `${word}Handler`),
      amount: fc.integer({ min: 2, max: 9999 }),
      unit: fc.constantFrom('ms', 's', 'MB', 'px'),
      rule: fc.constantFrom('do not touch', "don't change", 'never edit', 'avoid modifying'),
      subject: fc.constantFrom('the migrations', 'the lockfile', 'the schema', 'vendor/', 'billing.py'),
    });
    const taskOf = ({ path, symbol, amount, unit }) => `limit ${symbol} in ${path} to ${amount}${unit}`;
    const typedOf = (each) => `pls ${taskOf(each)}, ${each.rule} ${each.subject}`;
    const rewriteOf = (each) =>
      `In ${each.path}, limit \`${each.symbol}\` to ${each.amount}${each.unit}. Do not modify ${each.subject}.`;

    it('leaves a faithful rewrite alone', () => {
      check(fc.property(parts, (each) => guard(typedOf(each), rewriteOf(each)).text === rewriteOf(each)));
    });

    it('refuses a rewrite in which any one part is another', () => {
      const part = fc.constantFrom('path', 'symbol', 'amount', 'unit', 'subject');
      check(
        fc.property(parts, parts, part, (each, other, key) => {
          fc.pre(each[key] !== other[key]);
          return guard(typedOf(each), rewriteOf({ ...each, [key]: other[key] })).text === null;
        }),
      );
    });

    it('restores a dropped constraint and refuses a reversed one', () => {
      check(
        fc.property(parts, (each) => {
          assert.ok(guard(typedOf(each), `${taskOf(each)}.`).text.endsWith(`- ${each.rule} ${each.subject}`));
          assert.equal(guard(typedOf(each), `${taskOf(each)}. Modify ${each.subject}.`).text, null);
        }),
      );
    });

    it('forwards every part or nothing, wherever the rewrite is cut', () => {
      check(
        fc.property(parts, fc.nat(), (each, cut) => {
          const { text } = guard(typedOf(each), rewriteOf(each).slice(0, cut % rewriteOf(each).length));
          const kept = [each.path, each.symbol, `${each.amount}${each.unit}`, each.subject];
          return text === null || kept.every((fact) => text.includes(fact));
        }),
      );
    });

    it('lists only facts that are in the forwarded text, and accepts its own output', () => {
      const cases = readCases(fixture('rewrites.jsonl'));
      check(
        fc.property(
          fc.constantFrom(...cases),
          fc.oneof(fc.constant(''), fc.string({ unit: 'binary' })),
          ({ prompt, rewrite }, noise) => {
            const { text, facts, corrections } = guard(prompt, rewrite + noise);
            assert.ok(facts.every((fact) => (text ?? prompt).includes(fact.text)));
            assert.equal(corrections.length === 0, text === rewrite + noise);
            if (text !== null) assert.equal(guard(prompt, text).text, text);
          },
        ),
      );
    });
  });
});
