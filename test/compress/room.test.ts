// Seeded properties: nothing but noise goes while there is room, lines keep their heading, and floods use the room.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { compress } from '../../src/compress/compress';
import { assertKeeps, times, word } from './samples';

const SETTINGS = { seed: 19, numRuns: 100 };
const textOf = (command, output, maxBytes) => compress({ command, output, exitCode: 1, maxBytes }).text;
const clock = (index) => `2030-01-02 10:${10 + (Math.floor(index / 50) % 50)}:${10 + (index % 50)}`;
const ids = fc.uniqueArray(fc.integer({ min: 100_000, max: 999_999 }), { minLength: 8, maxLength: 60 });
const errorLine = fc.constantFrom(
  (id) => `ERROR refund ${id} was rejected`,
  (id) => `FEHLER Rechnung ${id} nicht gebucht`,
  (id) => `ОШИБКА заказ ${id} отклонён`,
  (id) => `エラー 注文 ${id} は拒否されました`,
  (id) => `order ${id} bounced after 30 ms`,
);

describe('an id on an error line, in any language', () => {
  const logOf = (list, error, routine) =>
    times(list.length * routine, (index) => {
      const text = index % routine === 0 ? error(list[index / routine]) : `INFO poll ${index} finished`;
      return `${clock(index)} ${text}`;
    });

  it('survives with every other line when the output fits the room', () => {
    const property = fc.property(ids, errorLine, fc.integer({ min: 1, max: 6 }), (list, error, routine) => {
      const output = logOf(list, error, routine);
      assert.equal(textOf('./work', output, Buffer.byteLength(output)), output);
    });
    fc.assert(property, SETTINGS);
  });

  it('survives when folding the routine lines makes room', () => {
    const property = fc.property(ids, errorLine, (list, error) => {
      const text = textOf('./work', logOf(list, error, 40), 11_000);
      assertKeeps(text, list.map(error));
      assert.ok(Buffer.byteLength(text) <= 11_000);
    });
    fc.assert(property, { ...SETTINGS, numRuns: 40 });
  });
});

describe('every kept line stays under its own heading', () => {
  const heading = fc.constantFrom(
    (name) => `== ${name}`,
    (name) => `packages/${name}`,
    (name) => `Checking ${name}...`,
    (name) => `  --- ${name} ---`,
    (name) => `> ${name}@1.0.0 check`,
  );
  // Each part's own figures start with its number, so a line that has moved gives itself away.
  const BODIES = {
    tsc: (id) => `src/client.ts(${id},14): error TS2322: Type 'string' is not assignable to type 'number'.`,
    './work': (id) => `${clock(0)} INFO job ${id} finished`,
    'rg -n fee': (id) => `src/client.ts:${id}:  const fee = lateFee(member, days);`,
    'find .': (id) => `./src/handlers/file${id}.ts`,
    jest: (id) => `  ● case ${id}\n\n    TypeError: no shelf\n\n      at shelf (src/loans.js:2:38)\n`,
  };

  for (const [command, body] of Object.entries(BODIES)) {
    it(command, () => {
      const sizes = fc.array(fc.integer({ min: 0, max: 120 }), { minLength: 2, maxLength: 5 });
      const property = fc.property(heading, sizes, fc.integer({ min: 1_500, max: 9_500 }), (head, counts, room) => {
        const headings = counts.map((_, part) => head(word(part)));
        // A list of paths cannot tell a bare path from its entries.
        fc.pre(command !== 'find .' || headings[0].includes(' '));
        const totals = command === 'jest' ? 'Test Suites: 1 failed\n' : '';
        const parts = counts.map((count, part) => times(count, (index) => body((part + 1) * 100_000 + index)));
        const text = textOf(command, parts.map((part, at) => `${headings[at]}\n${part}${totals}`).join(''), room);
        const starts = headings.map((line) => text.indexOf(`${line}\n`));
        counts.forEach((count, part) => {
          assert.ok(starts[part] > (starts[part - 1] ?? -1), text);
          const owners = text.slice(starts[part], starts[part + 1]).match(/\d(?=\d{5})/g) ?? [];
          assert.deepEqual([...new Set(owners)], count > 0 ? [String(part + 1)] : []);
        });
      });
      fc.assert(property, { ...SETTINGS, numRuns: 50 });
    });
  }
});

describe('what did not run', () => {
  const RUNNERS = [
    ['go test -v', (name) => `=== RUN   ${name}\n--- PASS: ${name} (0.00s)`, (name) => `--- SKIP: ${name} (0.00s)`],
    ['cargo test', (name) => `test ${name} ... ok`, (name) => `test ${name} ... ignored`],
    ['pytest -v', (name) => `a.py::${name} PASSED [ 50%]`, (name) => `a.py::${name} SKIPPED (no database) [ 50%]`],
    ['gradle build', (name) => `> Task :${name}:jar`, (name) => `> Task :${name}:test NO-SOURCE`],
    ['mocha', (name) => `    ✔ ${name}`, (name) => `    - ${name}`],
  ];

  it('is always kept, whatever the room', () => {
    const skips = fc.array(fc.nat(4), { minLength: 150, maxLength: 300 });
    const property = fc.property(
      fc.constantFrom(...RUNNERS),
      skips,
      fc.nat(9_500),
      ([command, pass, skip], rolls, room) => {
        const lines = rolls.map((roll, index) => (roll === 0 ? skip : pass)(`checks_case_${index}`));
        const text = textOf(command, `${lines.join('\n')}\n${rolls.length} passed in 1s\n`, room);
        assertKeeps(
          text,
          lines.filter((_, index) => rolls[index] === 0),
        );
      },
    );
    fc.assert(property, SETTINGS);
  });
});

describe('a flood', () => {
  const pathOf = (file) => `packages/${word(file % 7)}/${word(file >> 2)}/${word(file)}.ts`;
  const hit = (file, line) =>
    `${pathOf(file)}:${line}:    const total = charge(${word(line)}, member.days) + lateFee(member);`;
  const rooms = fc.integer({ min: 2_000, max: 9_500 });
  const assertFills = (text, room, share) => {
    const bytes = Buffer.byteLength(text);
    assert.ok(bytes <= room && (bytes >= room * share || !text.includes('no room')), `${bytes} of ${room}`);
  };

  it('of matches just fits, with text from every file while that can fit', () => {
    const property = fc.property(
      fc.integer({ min: 1, max: 400 }),
      fc.integer({ min: 1, max: 12 }),
      rooms,
      (files, each, room) => {
        const output = times(files * each, (index) => hit(Math.floor(index / each), index + 1));
        fc.pre(output.length > room);
        const text = textOf('rg -n charge', output, room);
        assertFills(text, room, 0.6);
        if (files * 110 > room - 400) return;
        for (let file = 0; file < files; file++) assertKeeps(text, [`charge(${word(file * each + 1)},`]);
      },
    );
    fc.assert(property, SETTINGS);
  });

  it('of names just fits', () => {
    const LISTINGS = {
      'find .': (file) => `./${pathOf(file)}`,
      'ls -l': (file) => `-rw-r--r-- 1 ana staff ${file * 13} Jan  2 10:${10 + (file % 50)} ${word(file)}.ts`,
      tree: (file) => (file % 40 === 0 ? `├── ${word(file)}` : `│   ├── ${word(file)}.ts`),
    };
    const listings = fc.constantFrom(...Object.entries(LISTINGS));
    const property = fc.property(
      listings,
      fc.integer({ min: 700, max: 2_000 }),
      rooms,
      ([command, row], count, room) => {
        assertFills(textOf(command, times(count, row), room), room, 0.45);
      },
    );
    fc.assert(property, { ...SETTINGS, numRuns: 50 });
  });
});
