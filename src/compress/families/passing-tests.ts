import type { Family } from '../family';
import { anyOf, indentOf, isBlank, soundsLikeTrouble } from '../lines';

const MIN_PASSES = 5;

const PASSES = [
  // Jest, Vitest, Mocha, AVA, Playwright, Bun, node:test and PHPUnit's testdox. Build tools tick their outcome too.
  / *[✓✔√] (?!Compiled|built in|\d+ modules)| ?PASS {1,2}\S+\.\w+(?: \(.*\))?$|\(pass\) /,
  // unittest, cargo test, nextest
  /\S.* \.\.\. ok$| +PASS \[ *[\d.]+s\] /,
  // JUnit's console, Gradle, Surefire
  /[│├└─ |+'-]{3}.+ (?:✔|\[OK\])$|\S+ > .* PASSED$/,
  /(?:\[INFO\] )?Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: /,
  // GoogleTest, CTest, dotnet
  /\[ +OK \] | *\d+\/\d+ Test +#\d+: \S+ \.* +Passed | +Passed \S.* \[[<\d][^\]]{0,20}\]$/,
];
const PASS = anyOf(PASSES, '^');
/** Printed before the result. It matters only when the result is not a pass. */
const START = /^(?:\[ RUN +\] |(?:\[INFO\] )?Running [\w.$]+$| +Start +\d+: |▶ |test\w* \([\w.]+\)$)/;

/** Without a runner's totals, a tick may belong to a checklist that the agent asked for. */
const TOTALS = anyOf(
  [
    /\d (?:passing|passed|failing|failed|pass\b|tests? (?:passed|failed|successful|completed))/,
    /^(?:Ran \d+ test|running \d+ test|ℹ tests \d|OK \(\d+ test)/,
    /Tests(?: run)?: +\d|Passed: +\d|\[ +PASSED +\]|BUILD SUCCESSFUL/,
  ],
  '',
  'm',
);

/** One line per passing test, in any runner's style, and the headings of suites that hold nothing else. */
export const passingTests: Family = {
  name: 'passing-tests',
  sign: TOTALS,
  shorten(lines, job) {
    const dropped = lines.map((line) => PASS.test(line));
    if (dropped.filter(Boolean).length < MIN_PASSES) return lines;

    let nextKeptIndent = 0;
    for (let index = lines.length - 1; index >= 0; index--) {
      const line = lines[index] ?? '';
      if (dropped[index] || isBlank(line)) continue;
      const indent = indentOf(line);
      const headsPasses =
        dropped[index + 1] && (START.test(line) || (nextKeptIndent <= indent && isSuiteName(line, lines[index + 1])));
      if (headsPasses) dropped[index] = true;
      else nextKeptIndent = indent;
    }
    const kept = lines.filter((_, index) => !dropped[index]);
    job.leaveOut('passing tests', lines.length - kept.length);
    return kept;
  },
};

function isSuiteName(line: string, next = ''): boolean {
  const indent = indentOf(line);
  if (indent < 2 || indentOf(next) !== indent + 2) return false;
  return !soundsLikeTrouble(line) && !/^ *(?:[^\w\s]|\d+\) |at )/.test(line);
}
