import type { Family } from '../family';
import { append, endOfRun, indentOf, isBlank } from '../lines';
import { keepsPasses } from './selected-tests';

const PASS = /^ *ok \d+(?: |$)/;
const FAIL = /^ *not ok \d/;
const DIRECTIVE = /# (?:SKIP|TODO)/i;
const SUBTEST = /^ *# Subtest: /;
const BOOKKEEPING =
  /^ +(?:---|\.\.\.|duration_ms: [\d.]+|type: '\w+'|failureType: '(?:testCodeFailure|subtestsFailed)')$/;

/** The Test Anything Protocol, as `node --test`, tape and Bats print it. */
export const tap: Family = {
  name: 'tap',
  sign: /^(?:TAP version \d|1\.\.\d+$| *# Subtest: )/m,
  shorten(lines, job) {
    const kept: string[] = [];
    const showsPasses = keepsPasses(() => lines.filter((line) => PASS.test(line)), job);
    for (let index = 0; index < lines.length; ) {
      const line = lines[index] ?? '';
      const passed = PASS.test(line) && !DIRECTIVE.test(line);
      if (!passed && !FAIL.test(line)) {
        if (!/^ +1\.\.\d+$/.test(line)) kept.push(line);
        index++;
        continue;
      }
      const end = endOfReport(lines, index);
      // A result repeats the name of its `# Subtest:` line.
      const previous = kept.at(-1) ?? '';
      if (SUBTEST.test(previous) && indentOf(previous) === indentOf(line)) kept.pop();
      const depth = indentOf(line) + 2;
      const report = lines.slice(index + 1, end).filter((row) => indentOf(row) !== depth || !BOOKKEEPING.test(row));
      if (passed && !showsPasses && report.length === 0) job.leaveOut('passing tests', end - index);
      else append(kept, [line].concat(report));
      index = end;
    }
    return kept;
  },
};

/** The end of the YAML block under a result. */
function endOfReport(lines: string[], result: number): number {
  const depth = indentOf(lines[result] ?? '');
  if (lines[result + 1]?.trim() !== '---') return result + 1;
  const closing = `${' '.repeat(depth + 2)}...`;
  const end = endOfRun(lines, result + 1, (line) => line !== closing && (indentOf(line) > depth || isBlank(line)));
  return lines[end] === closing ? end + 1 : end;
}
