import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { compress } from '../../src/compress/compress';
import { assertKeeps, fixture, shortened, times, word } from './samples';

describe('test runners', () => {
  it("give the runner's own verdict and no other", () => {
    const passes = times(60, (index) => `tests/test_a.py::test_${word(index)} PASSED   [ 50%]`);
    const totals = '=== 60 passed, 1 xfailed in 0.10s ===';
    const { text } = compress({ command: 'pytest -v', output: `${passes}${totals}\n`, exitCode: 0 });
    assert.equal(text, `${totals}\n[… left out: 60 lines of passing tests and progress]\n`);
  });

  it('show where an unfinished run stopped', () => {
    const pytest = times(60, (index) => `tests/test_a.py::test_${index} PASSED   [ 50%]`);
    assertKeeps(shortened('pytest -v', `${pytest}tests/test_a.py::test_hangs `), ['test_59 PASSED', 'test_hangs']);
    const go = times(60, (index) => `=== RUN   Test${index}\n--- PASS: Test${index} (0.00s)`);
    assertKeeps(shortened('go test -v', `${go}=== RUN   TestHangs\nsignal: killed\n`), ['TestHangs']);
  });

  it('keep the message of a failure whose report was cut off', () => {
    const { output } = fixture('pytest-one-cause');
    const text = shortened('pytest | tail', output.slice(output.indexOf('test_rate[hammer]')));
    assert.match(text, /FAILED tests\/test_rates.py::test_rate\[anchor\].* - KeyError: 'power'/);
  });

  it('show one cause once, and name every test that it failed', () => {
    const text = shortened('pytest', fixture('pytest-one-cause').output);
    assert.equal(text.split("KeyError: 'power'").length, 2);
    assertKeeps(text, ['[anchor]', '[trowel]', '[Hammer]']);
  });

  it('keep the values of every assertion while there is room, and say so when there is not', () => {
    const { output } = fixture('jest-many-assertions');
    const values = Array.from({ length: 40 }, (_, index) => `Received: ${(index + 1) * 25}`);
    assertKeeps(shortened('jest', output, 30_000), values);
    assertKeeps(shortened('jest', output, 9_500), ['similar failures, for lack of room', 'trowel on day 40']);
  });

  it('keep every distinct exception of a flood, whatever the room', () => {
    const report = (index) =>
      `  ● ${word(index)}\n\n    Error: no row ${index}\n\n    > 1 | expect(row).toBe(1)\n        | ^\n      2 | ${'x'.repeat(90)}\n`;
    const errors = Array.from({ length: 40 }, (_, index) => `Error: no row ${index}`);
    assertKeeps(shortened('jest', times(40, report), 1_000), errors);
  });

  it('keep three different assertions of each file, though files share a name and values repeat', () => {
    const value = (index) => (index % 20 < 4 ? index - (index % 20) : index) + 500;
    const report = (index) =>
      `  ● ${word(index)}\n\n    expect(a).toBe(b)\n    Received: ${value(index)}\n\n      at a (${word(Math.floor(index / 20))}/index.test.js:1:1)\n`;
    const values = [500, 504, 505, 520, 524, 525].map((number) => `Received: ${number}`);
    assertKeeps(shortened('jest', times(40, report), 1_000), values);
  });

  it('keep each place in the project from which a flood reached one error in a library', () => {
    const report = (index) => `ERROR: test_${word(index)} (tests.Loans)
Traceback (most recent call last):
  File "/app/tests.py", line ${index + 1}, in test_${word(index)}
    run()
  File "/app/loans.py", line ${index % 2 === 0 ? 700 : 800}, in load
    parse()
  File "/venv/site-packages/ledger.py", line 3, in parse
    raise KeyError(key)
KeyError: 'fee'
`;
    assertKeeps(shortened('python -m unittest', times(40, report)), ['line 700', 'line 800', `test_${word(39)}`]);
  });

  it('are not seen in lines that merely start with "ok"', () => {
    const output = times(200, (index) => `ok 200 /${word(index)}`);
    assert.equal(compress({ command: './check-links', output, exitCode: 0 }).changed, false);
  });

  it('keep the frame that threw when the project looks like a library', () => {
    const frames = times(60, (index) => `\tat org.springframework.${word(index)}.Proxy.call(Proxy.java:${index + 1})`);
    const thrower = '\tat org.springframework.shed.Loans.fee(Loans.java:7)';
    const trace = `java.lang.Error\n\tat java.base/java.util.List.get(List.java:1)\n${thrower}\n${frames}`;
    assertKeeps(shortened('java Shed', trace), ['Loans.java:7']);
  });
});

describe('diagnostics', () => {
  const error = (index) =>
    `src/a.ts(${index + 1},5): error TS2339: Property '${word(index)}' does not exist on 'Loan'.`;

  it('keep the line and the name of each error in a flood, and a rare error whole', () => {
    const rare = "src/b.ts(9,1): error TS2304: Cannot find name 'fe'.";
    const places = Array.from({ length: 99 }, (_, index) => `${index + 2} ('${word(index + 1)}')`);
    assertKeeps(shortened('tsc', `${times(100, error)}${rare}\n`), [error(0), ...places, rare]);
  });

  it("are read in ESLint's compact format", () => {
    const row = (index) => `src/a.js: line ${index + 1}, col 1, Error - '${word(index)}' is not defined. (no-undef)`;
    assertKeeps(shortened('eslint -f compact', times(100, row)), [row(0), `100 ('${word(99)}')`]);
  });

  it("keep the project's step of a template instantiation, and not the library's", () => {
    const header = '/usr/include/c++/12/bits/stl_algo.h';
    const step = (place) => `${place}:6: note: in instantiation of function template 'sort<Loan>' requested here`;
    const steps = times(30, (index) => step(`${header}:${index + 1}`));
    const text = shortened('clang++ a.cpp', `${header}:45:2: error: invalid operands\n${steps}${step('a.cpp:7')}\n`);
    assert.deepEqual(text.match(/^.*: note: .*/gm), [step('a.cpp:7')]);
  });

  it('stay under the package that they belong to', () => {
    const text = shortened(
      'npm run -ws check',
      times(2, (index) => `> ${word(index)}@1.0.0 check\n${times(50, error)}`),
    );
    assert.equal(text.split(error(0)).length, 3);
  });
});

describe('searches', () => {
  const hits = (files, each) =>
    times(files * each, (index) => {
      const file = Math.floor(index / each);
      return `packages/${word(file % 5)}/src/${word(file)}.ts:${index + 1}:        charge(${word(index)}, member.days);`;
    });

  it('keep the line and text of every match while there is room', () => {
    const text = shortened('rg -n charge', hits(20, 10));
    assertKeeps(
      text,
      Array.from({ length: 200 }, (_, index) => `${index + 1}: charge(${word(index)},`),
    );
  });

  it('give up text, then line numbers, then names as room runs out, and say which', () => {
    const output = hits(300, 4);
    assertKeeps(shortened('rg -n charge', output, 100_000), [`1200: charge(${word(1199)},`]);
    assertKeeps(shortened('rg -n charge', output, 9_500), [
      `${word(299)}.ts:1197,1198,1199,1200`,
      'of 1200 matching lines',
    ]);
    assertKeeps(shortened('rg -n charge', output, 4_000), [`${word(299)}.ts`, 'no room for the text and numbers']);
    assertKeeps(shortened('rg -n charge', output, 1_500), [`packages/${word(4)}/src/`, 'no room for every name']);
  });

  it('give up context first, from the outside in', () => {
    const row = (index) => `src/loans.ts${index % 9 === 4 ? `:${index}:` : `-${index}-`}charge(${word(index)}, days);`;
    const text = shortened('rg -n -C4 charge', times(900, row));
    assertKeeps(text, ['894- charge', '895: charge', '896- charge', 'context beyond 1 line from']);
  });

  it('fit when they are in one file, or come from PowerShell', () => {
    const oneFile = times(400, (index) => `${index + 1}:    charge(${word(index)}, member.days, member.fees);`);
    assertKeeps(shortened('rg -n charge loans.ts', oneFile), [`1: charge(${word(0)},`, '399,400]']);
    const output = hits(20, 20).replaceAll('/', '\\');
    for (const command of [
      'gci -Recurse | Select-String -Pattern charge',
      'sls charge -Path *.ts',
      'findstr /s /n charge *.ts',
    ]) {
      assert.equal(shortened(command, output), shortened('rg -n charge', output));
    }
  });

  it('tell context from a match when names and text hold dashes and colons', () => {
    const file = 'docs/posts/archive/2030-01-02-fees.md';
    const output = times(40, (index) => `${file}-${index * 9 + 1}-see a.md:7:here\n${file}:${index * 9 + 2}:fee\n--`);
    assert.ok(shortened('grep -rn -B1 fee docs', output).startsWith(`${file}\n1- see a.md:7:here\n2: fee\n`));
  });

  it('do not take the time in a log line for a file and line', () => {
    const output = times(300, (index) => `2030-01-02 10:${10 + (index % 50)}:00 ERROR ${word(index)}`);
    assert.equal(compress({ command: 'grep ERROR app.log', output, exitCode: 0 }).changed, false);
  });
});

describe('listings', () => {
  it('name every folder when there is no room for every file', () => {
    const files = times(2_000, (index) => `./src/${word(index % 20)}/${word(index)}.ts`);
    const text = shortened('find .', `${files}./src/${word(0)}/empty\n`, 3_000);
    assertKeeps(text, [...Array.from({ length: 20 }, (_, index) => `src/${word(index)}/`), 'empty', 'not named']);
    assert.ok(Buffer.byteLength(text) <= 3_000);
  });
});

describe('diffs', () => {
  const { output } = fixture('git-diff-lockfile');

  it('leave out a generated file unless it is asked for by name', () => {
    assertKeeps(shortened('git diff', output), ['generated file: 80 changed lines left out']);
    assertKeeps(compress({ command: 'git diff package-lock.json src', output, exitCode: 0 }).text, ['"1.1.0"']);
  });

  it('keep the context that was asked for', () => {
    assert.doesNotMatch(shortened('git diff -U3', output), /diff context/);
  });
});

describe('logs', () => {
  const log = (line) => times(300, (index) => `2030-01-02 10:00:${10 + (index % 50)} ${line(index)}`);

  it('keep a line whose figure stands out, high or low', () => {
    const rows = (index) => ({ 100: 0, 200: 97_000 })[index] ?? 500 + (index % 40);
    const text = shortened(
      './sync',
      log((index) => `INFO batch ${index} wrote ${rows(index)} rows`),
    );
    assertKeeps(text, ['batch 100 wrote 0 rows', 'batch 200 wrote 97000 rows', 'batch 299']);
  });

  const ordinary = (index) => (index * 37) % 100;
  for (const [what, line, facts] of [
    [
      'the best and worst of similar scores',
      (i) => `INFO trial ${i} scored 0.${{ 90: 801, 210: 699 }[i] ?? 700 + ordinary(i)}`,
      ['0.801', '0.699'],
    ],
    [
      'a rare state between common ones',
      (i) => `INFO job ${i} left by exit ${i === 150 ? 3 : [0, 2, 4, 6][i % 4]}`,
      ['job 150'],
    ],
    [
      'each change of a constant',
      (i) => `INFO poll ${i} sees ${i % 200 < 50 ? 3 : 2} replicas`,
      ['poll 50', 'poll 200', 'poll 250'],
    ],
    ['a change of identifier', (i) => `INFO poll ${i} serves ${i === 150 ? 'be4f19ac' : 'c0ffee12'}`, ['be4f19ac']],
    ['a gap in a counter', (i) => `INFO applied change ${i < 150 ? i : i + 2}`, ['change 152']],
  ]) {
    it(`keep ${what}`, () => {
      const text = shortened('./sync', log(line));
      assertKeeps(text, facts);
      assert.ok(text.length < 1_000);
    });
  }

  it('do not take the seconds of an access log for a figure', () => {
    const line = (index) => `::1 - - [02/Jan/2030:10:00:${10 + (index >> 5)} +0000] "GET /health HTTP/1.1" 200 2`;
    assert.equal(shortened('./serve', times(300, line)).split('GET').length, 3);
  });

  it('are not seen in the rows of a report, unless they only count', () => {
    const output = times(150, (index) => `member ${index} owes ${ordinary(index)} for late tools`);
    assert.equal(compress({ command: './overdue', output, exitCode: 0 }).changed, false);
    assertKeeps(
      shortened(
        './import',
        times(150, (index) => `imported member ${index}`),
        500,
      ),
      ['more like this: member', 'member 149'],
    );
  });

  it('keep the hashes and subjects of a history that a CI system has prefixed', () => {
    const hash = (index) => createHash('sha1').update(String(index)).digest('hex');
    const full = (index) => `commit ${hash(index)}\nAuthor: A <a@example.com>\nDate:   today\n\n    Release ${index}\n`;
    const oneLine = (index) => `${hash(index).slice(0, 7)} Release ${index}`;
    const facts = Array.from({ length: 99 }, (_, index) => [hash(index).slice(0, 7), `Release ${index}`]).flat();
    for (const commit of [full, oneLine]) {
      const output = times(99, commit).replace(/^/gm, '2030-01-02T10:00:00.123Z ');
      assertKeeps(compress({ command: './ci', output, exitCode: 0 }).text, facts);
    }
  });

  it('keep each of twenty errors, and the line before it', () => {
    const text = shortened(
      './sync',
      log((index) => (index % 15 === 7 ? `ERROR job ${index} lost` : `INFO job ${index} taken`)),
    );
    for (let index = 7; index < 300; index += 15) assertKeeps(text, [`job ${index} lost`, `job ${index - 1} taken`]);
  });

  it('keep each code in a flood of errors', () => {
    const text = shortened(
      './sync',
      log((index) => `ERROR job ${index} ended with code ${[11, 42, 57, 90][index % 4]}`),
    );
    assertKeeps(text, ['code 11', 'code 42', 'code 57', 'code 90']);
  });

  it('keep each status among many', () => {
    const statuses = [200, 201, 204, 301, 304, 400, 404];
    const status = (index) => (index === 150 ? 409 : statuses[index % 7]);
    assertKeeps(
      shortened(
        './serve',
        log((index) => `GET /a/${index} ${status(index)}`),
        2_000,
      ),
      ['/a/150 409', '304'],
    );
  });

  it('keep a message that a progress bar drew over', () => {
    const bar = Array.from({ length: 200 }, (_, index) =>
      index === 90 ? 'row 7 has no date' : `copying ${index}/199`,
    );
    assert.match(shortened('./copy', `${bar.join('\r')}\n`), /^copying 89\/199\nrow 7 has no date\ncopying 199\/199\n/);
  });

  it('count a run of one line or one character', () => {
    assert.equal(shortened('./wait', `${'.'.repeat(5_000)}up\n`), '...[… 4997 more of this character]up\n');
    const counts = shortened('./wait', 'waiting\n'.repeat(5_000)).match(/\d+/g).map(Number);
    assert.equal(1 + counts.reduce((sum, count) => sum + count), 5_000);
  });
});
