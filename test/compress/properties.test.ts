import assert from 'node:assert/strict';
import { applyPatch, createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { compress } from '../../src/compress/compress';
import { CASES, fixture, shortened, times } from './samples';

const SETTINGS = { seed: 4, numRuns: 300 };
const RUNS = CASES.filter(({ family }) => ['tests', 'lint', 'build', 'logs', 'install'].includes(family));

const anyText = fc.string({ unit: 'binary', maxLength: 30 });
const commands = fc.oneof(fc.constantFrom(...CASES.map(({ command }) => command)), anyText);
const slices = fc
  .tuple(fc.constantFrom(...CASES), fc.nat(), fc.nat(6_000))
  .map(([{ output }, start, length]) => output.slice(start % output.length).slice(0, length));
const runsOfOnePiece = fc
  .tuple(fc.constantFrom('漢', '😀', 'a😀', '\r', '\n', '\x1b[', ' ', '=', '1'), fc.nat(2_000))
  .map(([piece, count]) => piece.repeat(count));
const outputs = fc.array(fc.oneof(slices, runsOfOnePiece, anyText), { minLength: 1 }).map((parts) => parts.join(''));

describe('compress, on any input', () => {
  it('never fails, never grows it and never splits a character', () => {
    const property = fc.property(commands, outputs, fc.nat(30_000), (command, output, maxBytes) => {
      const { text, changed, reason } = compress({ command, output, exitCode: null, maxBytes });
      assert.doesNotMatch(reason, /internal-error/);
      assert.ok(text.isWellFormed());
      if (changed) assert.ok(Buffer.byteLength(text) < Buffer.byteLength(output));
      else assert.equal(text, output);
    });
    fc.assert(property, { ...SETTINGS, numRuns: 1_000 });
  });

  it('reads any command line', () => {
    const pieces = fc.constantFrom(
      ...'\' " \\ $( ) | && ; \n < > <<E E sudo sh -c git grep -e cat xargs'.split(' '),
      ' ',
    );
    const property = fc.property(fc.array(pieces, { maxLength: 30, size: 'max' }), (parts) => {
      const { reason } = compress({ command: parts.join(' '), output: fixture('tqdm').output, exitCode: 0 });
      assert.doesNotMatch(reason, /internal-error/);
    });
    fc.assert(property, SETTINGS);
  });

  it('clips a minified line between whole characters', () => {
    const property = fc.property(fc.nat(3), fc.nat(3), (before, after) => {
      const line = `${'😀'.repeat(600)}${'x'.repeat(before)}needle${'x'.repeat(after)}${'😀'.repeat(600)}`;
      const text = shortened('grep -rn needle .', `a.min.js:1:${line}\n`);
      assert.ok(text.isWellFormed() && text.includes('needle'));
    });
    fc.assert(property, { ...SETTINGS, numRuns: 50 });
  });

  for (const [what, insert] of [
    ['a line that no family knows', '\nthe licence server hung up\n'],
    ["the agent's own cut", '…812 tokens truncated…'],
  ]) {
    it(`keeps ${what}, wherever it is`, () => {
      const property = fc.property(fc.constantFrom(...RUNS), fc.nat(), (sample, position) => {
        const anywhere = position % sample.output.length;
        const at = insert.startsWith('\n') ? sample.output.lastIndexOf('\n', anywhere) + 1 : anywhere;
        const output = sample.output.slice(0, at) + insert.replace(/^\n/, '') + sample.output.slice(at);
        assert.ok(compress({ ...sample, output }).text.includes(insert.trim()), sample.name);
      });
      fc.assert(property, { ...SETTINGS, numRuns: 1_000 });
    });
  }

  it('leaves a diff that still applies', () => {
    const row = (index) => `  const line${index} = '${'a long unchanged line '.repeat(12)}';`;
    const edits = fc.uniqueArray(fc.nat(399), { minLength: 15, maxLength: 40 });
    const property = fc.property(edits, fc.boolean(), (edited, endsInNewline) => {
      const before = times(400, row);
      const changed = times(400, (index) =>
        edited.includes(index) ? ['', '-- x\r', `a\n${row(index)}`][index % 3] : row(index),
      );
      const after = endsInNewline ? changed : changed.slice(0, -1);
      const patch = createTwoFilesPatch('a/x', 'b/x', before, after, '', '', { context: 3 }).replace(
        /^=+/,
        'diff --git a/x b/x',
      );
      assert.equal(applyPatch(before, shortened('git diff', patch).replace(/\[… .*\]\n$/, '')), after);
    });
    fc.assert(property, { ...SETTINGS, numRuns: 60 });
  });

  // A pattern that backtracks takes minutes here, so the suite's own timeout is the check on time.
  it('gets through a megabyte of one piece after the start of any line', () => {
    const signs = '=== FAILURES ===\n=== RUN a\nok 1 - a\n3 passed\na.c:1:1: error: x\n  | ^\n  at a (b:1:1)\n';
    for (const start of ['', '  at ', 'FAILED a::b', '  1:1  error ']) {
      for (const piece of [' ', 'a', '1', '-', '"', 'a:1', '_ ', '\r', '\x1b]']) {
        const output = signs + start + piece.repeat(1e6 / piece.length);
        for (const command of start === '' ? ['make', 'grep -rn a .', 'find', 'git log'] : ['make']) {
          assert.doesNotMatch(compress({ command, output, exitCode: 1 }).reason, /internal-error/);
        }
      }
    }
  });
});
