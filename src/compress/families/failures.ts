import type { Family } from '../family';
import { append, bytesOf, endOfRun, groupBy, isBlank, note, sectionsOf } from '../lines';
import { isExcerpt } from './excerpts';
import { isLibraryFrame } from './stack-traces';

/** Up to this many failures, two count as the same only if every line of them is. */
export const MANY_FAILURES = 25;
/** Of assertion failures that differ only in their values, this many stay whole when room runs out. */
const EXAMPLES = 3;

export const PYTEST_TITLE = /^_+ (?!_ )\S.* _+$/;
/** Jest, Vitest, Mocha, RSpec, PHPUnit, unittest, Surefire, TAP and pytest. */
const TITLE =
  /^(?: {2}● (?!Console$)| FAIL {2}\S| {0,2}\d{1,5}\) \S|(?:FAIL|ERROR): \w+ \(|\[ERROR\] .*<<< (?:FAILURE|ERROR)!$| *not ok \d|_+ (?!_ )\S.* _+$)/m;
/** What follows a report. Anything else after one makes it unique, so it stays. */
const AFTER_REPORT = /^(?:(?:FAIL|PASS) \S|Test Suites: |={3,} .* =+$|Ran \d+ test|Finished in \d| *# Subtest: )/;
const DECORATION = /^(?:[-=]{10,}|⎯+\[\d+\/\d+\]⎯*)$/;
const FRAME = /^\s+(?:at |❯ |# \S+:\d|\S+ \(\S+:\d+:\d+\)$)/;
const SUITE_FAILED = /^ +error: '\d+ subtests? failed'/;
const FILE_NAME = /(?<![\w.-])[\w.-]{1,100}(?=:\d|", line)/g;
const EXCEPTION = /\b(?!Assertion)[A-Z]\w{1,40}(?:Error|Exception)\b|^ *Error: (?!expect)/m;
const ASSERTION = /assert|expect/i;

interface Report {
  title: string[];
  body: string[];
}

/** Failures with one cause are shown once, followed by the names of the others. */
export const failures: Family = {
  name: 'failures',
  sign: TITLE,
  shorten(lines, job) {
    const sections = sectionsOf(lines, (line) => TITLE.test(line) || AFTER_REPORT.test(line)).map(reportOf);
    // Vitest stacks the titles of tests that share an error, and a TAP suite only says that its tests failed.
    const reports = sections.filter(({ title, body }, index) => {
      const isStacked = sections[index - 1]?.title[0]?.startsWith(' FAIL') && sections[index - 1]?.body.length === 0;
      return title.length > 0 && !isStacked && body.some(hasContent) && !body.some((line) => SUITE_FAILED.test(line));
    });
    // Jest prints every report a second time at the end of a long run.
    const isFlood = new Set(reports.map(({ title }) => title.join())).size > MANY_FAILURES;
    const folded = fold(sections, reports, isFlood ? causeOf : wholeOf, 1, job.room);
    const fits = !isFlood || bytesOf(folded) <= job.room;
    const result = fits ? folded : fold(sections, reports, kindOf, EXAMPLES, job.room);
    job.leaveOut(fits ? 'repeated failures' : 'similar failures, for lack of room', lines.length - result.length);
    return result;
  },
};

function reportOf(section: string[]): Report {
  const [first = ''] = section;
  if (!TITLE.test(first)) return { title: [], body: section };
  // Mocha gives each enclosing suite a line of the title, and ends it with a colon.
  const last = endOfRun(section, 1, (line) => /^ {7,}\S/.test(line) && !line.endsWith(':'));
  const length = /^ {2}\d+\) /.test(first) && /^ {7,}\S.*:$/.test(section[last] ?? '') ? last + 1 : 1;
  return { title: section.slice(0, length), body: section.slice(length) };
}

function hasContent(line: string): boolean {
  return !isBlank(line) && !DECORATION.test(line);
}

function wholeOf({ body }: Report): string {
  return body.filter(hasContent).join('\n');
}

/** The error and where it was raised, without the way there. */
function causeOf({ title, body }: Report): string {
  const lines = body.filter(hasContent);
  if (PYTEST_TITLE.test(title[0] ?? '')) {
    return lines.filter((line) => !/^(?:\w+ += |> | {4}|\S+:\d+: $)/.test(line)).join('\n');
  }
  const innermost = lines.find((line) => FRAME.test(line) && !isLibraryFrame(line));
  const innermostPython = lines.findLast((line) => line.startsWith('  File "'));
  const isWayThere = (line: string, index: number): boolean =>
    FRAME.test(line) || /^ +(?:File "|location: )/.test(line) || /^ {2}File "/.test(lines[index - 1] ?? '');
  return lines
    .filter((line, index) => line === innermost || line === innermostPython || !isWayThere(line, index))
    .join('\n');
}

/** As `causeOf`, but assertions in one file that differ only in their values and line are alike. */
function kindOf(report: Report): string {
  const cause = causeOf(report)
    .split('\n')
    .filter((line) => !isExcerpt(line))
    .join('\n');
  if (!ASSERTION.test(cause) || EXCEPTION.test(cause)) return cause;
  const files = new Set(report.body.join('\n').match(FILE_NAME));
  return cause.replace(/"[^"\n]*"|'[^'\n]*'|\d+/g, '') + [...files].join();
}

function fold(
  sections: Report[],
  reports: Report[],
  keyOf: (report: Report) => string,
  examples: number,
  room: number,
): string[] {
  const replacements = new Map<Report, string[]>();
  for (const group of groupBy(reports, keyOf).values()) {
    const rest = group.slice(examples);
    const last = group[examples - 1];
    if (!last || rest.length === 0) continue;
    for (const report of rest) replacements.set(report, []);
    const names = new Set(rest.map(nameOf));
    names.delete(nameOf(last));
    const heading = note(examples === 1 ? 'the same error in:' : 'a similar failure, with other values, in:');
    const list = joinVariants([...names], (room / 3) * (rest.length / reports.length));
    const end = last.body.findLastIndex(hasContent) + 1;
    const lines = last.title.concat(last.body.slice(0, end));
    if (names.size > 0) append(lines, [heading].concat(list.map((name) => `  ${name}`)));
    replacements.set(last, lines.concat(last.body.slice(end)));
  }
  return sections.flatMap((section) => replacements.get(section) ?? section.title.concat(section.body));
}

function nameOf({ title }: Report): string {
  const name = title.map((line) => line.trim()).join(' ');
  return PYTEST_TITLE.test(name) ? name.slice(name.indexOf(' ') + 1, name.lastIndexOf(' ')) : name;
}

/** Names every test. If they do not fit in `room`, the cases of one test are counted after its first few. */
export function joinVariants(names: string[], room: number): string[] {
  if (names.length <= MANY_FAILURES) return names;
  const stemOf = (name: string): string => (name.endsWith(']') ? name.slice(0, Math.max(0, name.indexOf('['))) : '');
  const tests = [...groupBy(names, (name) => stemOf(name) || name)];
  const joined = tests.map(([stem, cases]) => stem + cases.map((name) => name.slice(stem.length)).join(' '));
  if (bytesOf(joined) <= room) return joined;
  const alike = groupBy(names, (name) => stemOf(name) || name.replace(/\b\d+\b|"[^"]*"/g, ''));
  return [...alike.values()].flatMap((cases) =>
    cases.length > EXAMPLES + 1
      ? [...cases.slice(0, EXAMPLES), note(`${cases.length - EXAMPLES} more cases of this test`)]
      : cases,
  );
}
