import type { Family } from '../family';
import { keepsPasses } from './selected-tests';

const START = /^=== (?:RUN|PAUSE|CONT|NAME) /m;
const RESULT = /^ *--- (?:PASS|FAIL|SKIP): /;
const PASS = /^ *--- PASS: /;
const OWN_MESSAGE = /^ +[\w.-]+\.go:\d+: /;

/** `go test -v`. A test's start stays when it heads that test's output, or is the last thing that happened. */
export const goTest: Family = {
  name: 'go-test',
  sign: START,
  shorten(lines, job) {
    const passes = lines.filter((line) => PASS.test(line));
    const tests = passes.filter((line) => !line.startsWith(' '));
    const named = new Set([passes, tests].find((list) => keepsPasses(() => list, job)));
    const kept = lines.filter((line, index) => {
      const next = lines[index + 1] ?? '';
      if (PASS.test(line)) return named.has(line) || OWN_MESSAGE.test(next) || !isQuiet(lines[index - 1]);
      return !START.test(line) || !(START.test(next) || RESULT.test(next));
    });
    job.leaveOut('test starts and passes', lines.length - kept.length);
    return kept;
  },
};

/** After a test's own output, its PASS is what shows that the output was no failure. */
function isQuiet(previous = ''): boolean {
  return START.test(previous) || RESULT.test(previous);
}
