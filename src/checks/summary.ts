// What a runner's own closing lines say, for a run whose exit code was hidden.
import { createHash } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';

const FAILED = [
  /\b[1-9]\d* (?:failed|failing|errors?|failures?)\b/,
  /^(?:--- )?FAIL\b|^FAILED\b|^test result: FAILED|^[#ℹ] fail [1-9]|\bBUILD FAIL(?:ED|URE)\b/m,
  /\berror TS\d+:|^error(?:\[E\d+\])?: could not compile|^make(?:\[\d+\])?: \*\*\* |^npm (?:error|ERR!) /m,
];
const PASSED =
  /^=* ?[1-9]\d* passed\b|^ *Test (?:Suites:|Files) .*\n *Tests:? +(?:\d+ (?:skipped|todo), )*[1-9]\d* passed\b|^ *[1-9]\d* passing\b|^ok[ \t]+\S+[ \t]+(?:[\d.]+s|\(cached\))|^test result: ok\. [1-9]|^[#ℹ] fail 0$|^OK(?: \(.*\))?$|^All checks passed!$|^Success: no issues found|\bBUILD SUCCESS/m;
/** Any of this near the end keeps a run from passing, such as a coverage threshold that was missed after the summary. */
const DOUBT = /fail|error|panic|not met|not reached|killed|abort|timed? ?out|interrupt|cancel|traceback|exception|✖|✗/i;
const NONE_OF_THEM = /\b0 (?:failed|failures?|errors?)|\b(?:fail|failures|errors|cancelled):? 0\b|\bxfailed\b/gi;
/** A passing test may be named after an error. */
const PASSING_TEST = /^\s*(?:[✓✔√]|ok \d|--- PASS|=== RUN|PASS\b|test .* \.\.\. ok$)|\bPASSED\b|\|/;
const CLOSING_LINES = 12;

const PYTEST_NO_TESTS = 5;

/** Go and Cargo report on each package, and say nothing of those that a deadline cut off. */
const MAY_BE_CUT_OFF = /\btimeout\b.*\b(?:go|cargo) /;

export function statusInSummary(output: string, command = ''): 'passed' | 'failed' | null {
  const lines = stripVTControlCharacters(output)
    .trimEnd()
    .split(/\r?\n/)
    .filter((line) => !PASSING_TEST.test(line) || /\bTest(?:s| Files)\b/.test(line));
  const closing = lines.slice(-CLOSING_LINES).join('\n');
  if (FAILED.some((pattern) => pattern.test(closing))) return 'failed';
  const isClean =
    !DOUBT.test(closing.replace(NONE_OF_THEM, '')) && !FAILED.some((pattern) => pattern.test(lines.join('\n')));
  const passed = PASSED.exec(closing)?.[0];
  // Words that stand in the command may be its own `echo`.
  return isClean && passed && !command.includes(passed) && !MAY_BE_CUT_OFF.test(command) ? 'passed' : null;
}

/** Times, line numbers and totals differ from run to run. A count of failures, and a number in a name, stay. */
const LOOSE_NUMBER = /(?<![\w.]|\w-|fail[a-z]{0,4}[ :=]{1,2})-?\d[\d.]*(?![\d.]| (?:fail|error|problem|warning))\w*/gi;

/** Equal for two runs that say the same of their failures. None for a run that says nothing. */
export function failureDigest(output: string): string | undefined {
  const lines = stripVTControlCharacters(output)
    .split('\n')
    .filter((line) => !PASSING_TEST.test(line) || line.includes('|'))
    .flatMap(
      (line) =>
        line
          .replace(LOOSE_NUMBER, '')
          .replace(/[\s=()]+/g, ' ')
          .trim() || [],
    );
  return lines.length > 0 ? createHash('sha256').update(lines.sort().join('\n')).digest('hex').slice(0, 16) : undefined;
}

export function foundNoTests(command: string, exitCode: number, output: string): boolean {
  if (exitCode === PYTEST_NO_TESTS && /\bpytest\b/.test(command + output.slice(0, 1000))) return true;
  if (exitCode !== 0) return isAllThatWasSaid(/^(Error: )?No test(s| files) found/m, output);
  const reportsNone =
    /\[no test(?: file)?s(?: to run)?\]$|^running 0 tests$|^[#ℹ] tests 0$|^ *0 passing\b|^Ran 0 tests/m;
  const ranSome = /^ok\s(?!.*no tests to run)|^running [1-9]|^[#ℹ] tests [1-9]|\b[1-9]\d{0,6} pass/m;
  return reportsNone.test(output) && !ranSome.test(output);
}

/** 127 is from POSIX shells, and 9009 from cmd.exe. */
export function wasNotInstalled(exitCode: number, output: string): boolean {
  if (exitCode === 127 || exitCode === 9009) return true;
  return (
    exitCode !== 0 &&
    isAllThatWasSaid(/^\S.{0,300}: No module named pytest$|^npm (?:error|ERR!) Missing script/m, output)
  );
}

/** A watcher says this once it has run everything, and then never ends. */
export function isWatching(output: string): boolean {
  return /Watching for file changes|Waiting for file changes|^Watch Usage|\[mocha\] waiting for changes/m.test(output);
}

/** In a longer output such a line is more likely to come from a failing test. */
function isAllThatWasSaid(message: RegExp, output: string): boolean {
  return output.length < 1500 && message.test(output) && !/\bfail(ed|ing)\b|^not ok /im.test(output);
}
