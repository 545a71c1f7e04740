import assert from 'node:assert/strict';
import { selectsTests } from '../../src/compress/command/selection';
import { compress } from '../../src/compress/compress';
import { lostFacts } from './corpus';
import { assertKeeps, CASES } from './samples';

describe('captured tool output', () => {
  const open = CASES.filter(({ verbatim }) => !verbatim);
  const runs = open.filter(({ family }) => !['git', 'search', 'listing'].includes(family));

  for (const sample of CASES.filter(({ verbatim }) => verbatim)) {
    it(`${sample.name} comes back byte for byte`, () => {
      assert.equal(compress(sample).text, sample.output);
    });
  }

  for (const sample of open) {
    it(`${sample.name} keeps its facts, also with CRLF and in a small window`, () => {
      assertKeeps(compress(sample).text, sample.mustKeep);
      assertKeeps(compress({ ...sample, output: sample.output.replaceAll('\n', '\r\n') }).text, sample.mustKeep);
      // Searches and listings give way to the window.
      if (['search', 'listing'].includes(sample.family)) return;
      assertKeeps(compress({ ...sample, maxBytes: 1_000 }).text, sample.mustKeep);
    });
  }

  it('shrinks, except where nearly every line is a fact', () => {
    const untouched = open.filter((sample) => !compress(sample).changed).map(({ name }) => name);
    assert.deepEqual(untouched, ['go-vet', 'pytest-import-error', 'rspec-similar-failures']);
  });

  it('is recognised behind a wrapper', () => {
    for (const sample of runs.filter(({ command }) => !selectsTests(command))) {
      assert.equal(compress({ ...sample, command: 'cd app && make check 2>&1' }).text, compress(sample).text);
    }
  });

  it("keeps its facts when another tool's output follows", () => {
    for (const first of runs) {
      for (const second of runs.filter((other) => other !== first)) {
        const { text } = compress({ command: 'npm test', output: first.output + second.output, exitCode: 1 });
        assert.deepEqual(lostFacts(text, [...first.mustKeep, ...second.mustKeep]), [], `${first.name}, ${second.name}`);
      }
    }
  });

  for (const prefix of ['#8 1.204 ', '2030-01-01T10:00:00.123Z ', 'web:test: ', 'app-1  | ']) {
    it(`keeps its facts when every line starts with "${prefix}"`, () => {
      for (const { output, mustKeep } of runs) {
        const prefixed = prefix + output.replaceAll('\n', `\n${prefix}`);
        assertKeeps(compress({ command: './ci', output: prefixed, exitCode: 1 }).text, mustKeep);
      }
    });
  }
});
