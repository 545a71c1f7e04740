import type { Family } from '../family';
import { isHeading } from '../headings';
import { anyOf, indentOf, isBlank, soundsLikeTrouble } from '../lines';
import { keepsPasses } from './selected-tests';

const MIN_PASSES = 5;

const PASSES = [
  // Jest, Vitest, Mocha, AVA, Playwright, Bun, node:test and PHPUnit's testdox. Build tools tick their outcome too.
  / *[✓✔√] (?!Compiled|built in|\d+ modules)| ?PASS {1,2}\S+\.\w+(?: \(.*\))?$|\(pass\) /,
  // unittest, cargo test, nextest
  /(?:test \S.*|\S+ \([\w.]+\)) \.\.\. ok$| +PASS \[ *[\d.]+s\] /,
  // JUnit's console, Gradle, Surefire
  /[│├└─ |+'-]{3}.+ (?:✔|\[OK\])$|\S+ > .* PASSED$/,
  /(?:\[INFO\] )?Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: /,
  // GoogleTest, CTest, dotnet
  /\[ +OK \] | *\d+\/\d+ Test +#\d+: \S+ \.* +Passed | +Passed \S.* \[[<\d][^\]]{0,20}\]$/,
];
const PASS = anyOf(PASSES, '^');
const TICK = /^ *[✓✔√] /;
const PASSED_FILE = /^ ?PASS {1,2}\S/;
/** A line that passes, though some or all of its tests did not run. */
const SKIPS = /\d (?:skipped|todo)\b|# (?:SKIP|TODO)|\(0 tests?\)|Tests run: 0,/;
/** Files and suites are ticked too, and not every runner counts them. */
const TICKS_PER_TEST = 3;
/** unittest names a test, and gives the result after the first line of its docstring. */
const NAMES_UNITTEST = /^\w+ \([\w.]+\)$/;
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
    const counted = countedTicks(lines);
    const isPass = (line: string, index: number): boolean =>
      PASS.test(line) || (line.endsWith(' ... ok') && NAMES_UNITTEST.test(lines[index - 1] ?? ''));
    const dropped = lines.map(
      (line, index) => isPass(line, index) && !SKIPS.test(line) && (counted[index] || !TICK.test(line)),
    );
    const passes = lines.filter((_, index) => dropped[index]);
    if (passes.length < MIN_PASSES || keepsPasses(() => passes, job)) return lines;

    let nextKeptIndent = 0;
    for (let index = lines.length - 1; index >= 0; index--) {
      const line = lines[index] ?? '';
      // A file that passed still heads its skipped tests and whatever it printed.
      if (nextKeptIndent > 1 && PASSED_FILE.test(line)) dropped[index] = false;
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

/** A tick is a test only if totals follow that can account for it. The rest may be a checklist. */
function countedTicks(lines: string[]): boolean[] {
  const counted = lines.map(() => false);
  let ticks: number[] = [];
  let tests = 0;
  function flush(): void {
    if (ticks.length <= tests * TICKS_PER_TEST) for (const index of ticks) counted[index] = true;
    ticks = [];
    tests = 0;
  }
  lines.forEach((line, index) => {
    if (TICK.test(line)) {
      if (tests > 0) flush();
      ticks.push(index);
    } else if (ticks.length > 0 && TOTALS.test(line)) {
      // After a failure, AVA counts nothing else.
      if (/^ {2}\d+ tests? failed$/.test(line)) tests = ticks.length;
      tests += (line.match(/\d+/g) ?? []).reduce((sum, count) => sum + Number(count), 0);
    }
  });
  flush();
  return counted;
}

function isSuiteName(line: string, next = ''): boolean {
  const indent = indentOf(line);
  if (indent < 2 || indentOf(next) !== indent + 2) return false;
  return !soundsLikeTrouble(line) && !isHeading(line) && !/^ *(?:[^\w\s]|\d+\) |at )/.test(line);
}
