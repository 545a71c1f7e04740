import assert from 'node:assert/strict';
import { join } from 'node:path';
import { compress } from '../../src/compress/compress';
import { readCorpus } from './corpus';
import { assertKeeps, fixture, shortened, times, word } from './samples';

const FAULTS = readCorpus(join(import.meta.dirname, 'fixtures', 'faults'));
const textOf = (command, output, maxBytes?) => compress({ command, output, exitCode: 0, maxBytes }).text;
const ticks = (count) => times(count, (index) => `  ✓ prices the ${word(index)} basket with every discount`);

describe('outputs that have misled', () => {
  for (const sample of FAULTS) {
    it(`${sample.name} keeps its facts and fits`, () => {
      const { text } = compress(sample);
      assertKeeps(text, sample.mustKeep);
      if (sample.verbatim) assert.equal(text, sample.output);
      assert.ok(Buffer.byteLength(text) <= 9_500);
      if (/prefix|redrawn/.test(sample.name)) assert.ok(text.length < sample.output.length / 5);
      if (/search/.test(sample.name)) assert.ok(text.length > 9_000);
    });
  }
});

describe('ticks', () => {
  it('are no tests unless totals follow that account for them', () => {
    for (const output of [`${ticks(60)}2 passing\n`, `60 passing\n${ticks(60)}`]) {
      assert.equal(textOf('./show-issue', output), output);
    }
    assert.doesNotMatch(textOf('./check', `${ticks(60)}60 passing\n`), /✓/);
  });
});

describe('lines that only look like noise', () => {
  const REPORTS = {
    'a percentage with no bar': (index) => `volume ${index} usage ${(index * 37) % 90}% | free ${index * 11} GB`,
    'a percentage in a table': (index) =>
      `| shard ${index}          | ${(index * 37) % 90}% | since the last release |`,
    'a step that trains nothing': (index) => `Step ${index}: refund order ${index * index} for ${index * 3}.50 EUR`,
    'a check that is no test': (index) => `Checking the replica ${word(index)}.internal ... ok`,
  };
  for (const [name, line] of Object.entries(REPORTS)) {
    it(`stay: ${name}`, () => {
      const output = `${times(70, line)}70 passed\n`;
      assert.equal(textOf('./report', output), output);
    });
  }

  it('are told from bars and from tests with a docstring', () => {
    const bar = (index) => '='.repeat(index >> 2).padEnd(25);
    for (const line of [
      (index) => `fetching the index ${index}%|${bar(index)}|`,
      (index) => `fetching the index [${bar(index)}] ${index}%`,
      (index) => `test_${word(index)} (shop.Loans)\nLends the book. ... ok`,
    ]) {
      assert.ok(shortened('./work', `${times(100, line)}Ran 100 tests\n`).length < 500);
    }
  });
});

describe('a sorted listing', () => {
  const paths = (count) => times(count, (index) => `packages/shop/${word((index >> 2) % 3)}/${word(index)}.ts`);
  const namesIn = (text) => text.match(/\w+(?=\.ts)/g);

  for (const command of ['ls -1t packages/*/*/*', 'find . | xargs ls -S', 'gci -r | Sort-Object Length | % FullName']) {
    it(`keeps its order, and without room both its ends: ${command}`, () => {
      assert.deepEqual(namesIn(shortened(command, paths(200))), namesIn(paths(200)));
      const text = shortened(command, paths(2_000));
      const [all, half] = [namesIn(paths(2_000)), namesIn(text).length / 2];
      assert.deepEqual(namesIn(text), [...all.slice(0, half), ...all.slice(-half)]);
      assert.ok(text.includes(`no room for ${2_000 - half * 2} names`) && text.length > 9_000 && text.length <= 9_500);
    });
  }
});

describe('a search in another layout', () => {
  const rows = Array.from({ length: 240 }, (_, index) => ({
    file: `src/${word(Math.floor(index / 12))}.ts`,
    line: index + 1,
    isMatch: index % 3 === 1,
    text: `charge(${word(index)}, ${'member.days, '.repeat(index % 11)}fee);`,
  }));
  const numbered = ({ line, isMatch, text }) => `${line}${isMatch ? ':' : '-'}${text}`;
  const grep = rows.map((row) => `${row.file}${row.isMatch ? ':' : '-'}${numbered(row)}\n`).join('');

  it("is shortened like grep's: Select-String, which breaks long lines", () => {
    const marked = rows.map(({ file, line, isMatch, text }) => `${isMatch ? '>' : ' '} ${file}:${line}:${text}`);
    const output = `\n${marked.flatMap((row) => row.match(/.{1,119}/g)).join('\r\n')}\n\n`;
    assert.equal(shortened('gci src | Select-String charge -Context 1', output), shortened('grep -rnC1 charge', grep));
  });

  it("is shortened like grep's: rg --heading", () => {
    const output = rows.map((row, index) => `${index % 12 === 0 ? `\n${row.file}\n` : ''}${numbered(row)}\n`).join('');
    assert.equal(shortened('rg --heading -nC1 charge', output.slice(1)), shortened('grep -rnC1 charge', grep));
  });

  it('keeps the context of some files when that of all does not fit', () => {
    const text = shortened('grep -rnC1 charge', grep);
    assert.ok(text.length > 8_000 && text.length <= 9_500, String(text.length));
    assertKeeps(text, [`1- ${rows[0].text}`, `239: ${rows[238].text}`, 'no room for the context of the later matches']);
  });

  it('keeps its text if giving it up would not make it fit', () => {
    const output = times(300, (index) => `src/${word(index)}.ts:1:charge(${word(index)},\n  fee);`);
    assertKeeps(textOf('rg charge', output, 6_000), [`charge(${word(0)},`, `charge(${word(299)},`]);
  });
});

describe('failures that differ in their values', () => {
  it('are shown as far as there is room', () => {
    const report = (index) =>
      `FAIL: test_fee (shop.Loans) (day=${index})\nTraceback (most recent call last):\n  File "/app/test_loans.py", line 9, in test_fee\n    self.assertEqual(fee(day), 0)\nAssertionError: ${index * 7} != 0\n`;
    const text = shortened('python -m unittest', `${times(80, report)}Ran 80 tests in 1s\n`);
    assert.ok(text.length > 8_500 && text.length <= 9_500, String(text.length));
    assertKeeps(text, ['AssertionError: 140 != 0', '(day=79)']);
  });
});

describe('what did not run', () => {
  it('stays, under its file', () => {
    const jest = `FAIL a.test.js\n${ticks(30)}PASS b.test.js\n${ticks(30)}  ○ skipped refunds\nTests: 1 skipped, 60 passed\n`;
    assertKeeps(shortened('jest --verbose', jest), ['PASS b.test.js ○ skipped refunds']);
    const vitest = `${ticks(60)} ✓ b.test.ts (5 tests | 5 skipped)\n Tests  60 passed | 5 skipped\n`;
    assertKeeps(shortened('vitest run', vitest), ['b.test.ts (5 tests | 5 skipped)']);
    const dots = times(60, (index) => `tests/test_${word(index)}.py ${'.'.repeat(20)} [ 50%]`);
    const pytest = `=== test session starts ===\n${dots}tests/test_db.py .... [ 99%]\nss [100%]\n=== 9 passed, 2 skipped in 1s ===\n`;
    assertKeeps(shortened('pytest', pytest), ['tests/test_db.py .... [ 99%] ss']);
  });

  it('stays among the tasks of Gradle', () => {
    const facts = [
      ':a:integrationTest SKIPPED',
      ':b:test UP-TO-DATE',
      ':c:testDebugUnitTest FROM-CACHE',
      ':d:sign SKIPPED',
    ];
    const output = facts
      .map((fact) => `> Task ${fact}\n${times(40, (index) => `> Task :${word(index)}:jar`)}`)
      .join('');
    assertKeeps(shortened('gradle build', output), facts);
  });

  it('is told from a later pytest run that hung', () => {
    const passes = times(60, (index) => `tests/test_a.py::test_${index} PASSED   [ 50%]`);
    assertKeeps(shortened('make test', `${passes}=== 60 passed in 1s ===\n${passes}`), ['test_59 PASSED']);
  });
});

describe('tests that were selected by name', () => {
  for (const [command, name, pass] of [
    ['pytest -v -k fee', 'pytest-verbose', /PASSED/],
    ['pytest -vk fee', 'pytest-verbose', /PASSED/],
    ['pytest -v -k"not fee"', 'pytest-verbose', /PASSED/],
    ['cargo +nightly nextest run fee', 'cargo-nextest', / PASS /],
    ['npx mocha --grep fee', 'mocha-spec', /✔/],
    ['npm test -- -t fee', 'vitest-verbose-colour', /✓/],
    ['node --test --test-name-pattern=fee', 'node-tap', /^ *ok \d/m],
    ['cargo nextest run fee', 'cargo-nextest', / PASS /],
  ]) {
    it(`keep their passes: ${command}`, () => {
      const { output } = fixture(name);
      const count = (text) => text.split(pass).length;
      assert.equal(count(textOf(command, output)), count(output));
      assert.ok(count(textOf('make -k test', output)) < count(output) / 2);
    });
  }

  it("keep Go's tests when their cases do not fit", () => {
    const cases = times(500, (index) => `    --- PASS: TestPrice/${word(index)} (0.00s)`);
    const text = shortened('go test -v -run Price', `=== RUN   TestPrice\n--- PASS: TestPrice (0.00s)\n${cases}PASS\n`);
    assert.deepEqual(text.match(/--- PASS: \S+/g), ['--- PASS: TestPrice']);
  });
});

describe('a fold', () => {
  it('says what varied, and over what range', () => {
    const line = (index) =>
      `2030-01-${10 + (index >> 5)} 10:00:00 INFO job ${index} took ${20 + (index % 30)} ms on node ${index % 2}`;
    assertKeeps(shortened('./work', times(320, line)), [
      '2030-01-10 10:00:00 to 2030-01-19 10:00:00, job 2 to 318, took 21 to 49, node 0 or 1]',
    ]);
  });

  it('counts each phase of a log under that phase', () => {
    const phase = (table, batches) =>
      `10:00:00 INFO migrating ${table}\n${times(batches, (index) => `10:00:00 INFO copied batch ${index}`)}`;
    assert.match(
      shortened('./migrate', phase('users', 200) + phase('orders', 300)),
      /users\n.*199 more like this: batch 1 to 199\]\n.*orders\n.*298 more like this: batch 1 to 298\]/,
    );
  });

  it('leaves as many errors as there is room for', () => {
    const text = shortened(
      './pay',
      times(600, (index) => `10:00:00 FEHLER Rechnung ${5000 + index * 7} abgelehnt`),
    );
    assert.ok(text.length > 8_500 && Buffer.byteLength(text) <= 9_500);
  });
});

describe('prefixed lines', () => {
  for (const prefix of [
    'NAME:test: ',
    'packages/NAME test: ',
    '@shop/NAME: ',
    '[NAME] ',
    'NAME\tTest\t2030-01-02T10:00:00.1234567Z ',
  ]) {
    it(`are sorted under ${JSON.stringify(prefix)}, which is stated once`, () => {
      const of = (name, text) =>
        text
          .trimEnd()
          .split('\n')
          .map((line) => prefix.replace('NAME', name) + line);
      const api = of('api', `${ticks(60)}  1) refunds\n60 passing`);
      const web = of('web', `${ticks(61)}61 passing`);
      const text = shortened('npm test', `${api.flatMap((line, index) => [line, web[index]]).join('\n')}\nall done\n`);
      assert.match(
        text,
        /^\[… .*api.*\]\n {2}1\) refunds\n60 passing\n\[… .*web.*\]\n61 passing\n\[… end of that prefix\]\nall done\n/,
      );
    });
  }

  it('keep their order when containers take turns', () => {
    const output = times(100, (index) => `${['web', 'db'][index % 2]}-1  | handled ${word(index)} for a member`);
    assert.equal(textOf('docker compose logs', output), output);
  });
});

describe('a redrawn status', () => {
  const screen = (mark, seconds) => times(20, (index) => `${mark} step ${word(index)} of the release, ${seconds}s`);

  it('keeps its last screen, and any that the next does not draw anew', () => {
    const screens = [screen('*', 1), `${screen('*', 2)}retrying the upload\n`, screen('*', 3), screen('✓', 4)];
    const text = shortened('./release', screens.map((one) => `\x1b[2J\x1b[H${one}`).join(''));
    assert.ok(text.startsWith(screens[1] + screens[3]), text);
  });
});
