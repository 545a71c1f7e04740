import type { Family, Job } from '../family';
import { isHeading } from '../headings';
import { anyOf, bytesOf, endOfRun, flatMap, groupBy, isBlank, note, sectionsOf } from '../lines';
import { shareRoom } from '../room';
import { isExcerpt } from './excerpts';
import { isLibraryFrame } from './stack-traces';

/** Up to this many failures, two count as the same only if every line of them is. */
export const MANY_FAILURES = 25;
/** Of assertion failures that differ only in their values, at least this many stay whole. */
const EXAMPLES = 3;
const NOTE_BYTES = 50;

export const PYTEST_TITLE = /^_+ (?!_ )\S.* _+$/;
/** How each runner heads a failure. */
const TITLES = [
  /^ {2}● (?!Console$)/, // Jest
  /^ FAIL {2}\S/, // Vitest
  /^ {0,2}\d{1,5}\) \S/, // Mocha, RSpec, PHPUnit, Playwright
  /^(?:FAIL|ERROR): \w+ \(/, // unittest
  /^\[ERROR\] .*<<< (?:FAILURE|ERROR)!$/, // Surefire
  /^ *not ok \d/, // TAP
  PYTEST_TITLE,
];
const TITLE = anyOf(TITLES, '', 'm');
/** What follows a report. Anything else after one makes it unique, so it stays. */
const AFTER_REPORT =
  /^(?:(?:FAIL|PASS) \S|Test Suites: |Summary of all failing|={3,} .* =+$|Ran \d+ test|Finished in \d| *# Subtest: )/;
/** Each runner prints one of these once in a run. It parts two runs whatever heading, if any, is between them. */
const RUN_BOUNDARY =
  /^(?:Test Suites: | Test Files {2}| {2}\d+ passing|Ran \d+ test|Finished in \d|Tests: \d|TAP version |1\.\.\d|(?:=+ )?\d+ (?:failed|passed|errors?)\b.* in \d|\[\w+\] Results:)/;
const DECORATION = /^(?:[-=]{10,}|⎯+\[\d+\/\d+\]⎯*)$/;
const FRAME = /^\s+(?:at |❯ |# \S+:\d|\S+ \(\S+:\d+:\d+\)$)/;
const SUITE_FAILED = /^ +error: '\d+ subtests? failed'/;
const FILE_PATH = /(?<![\w./\\-])[\w./\\-]{1,250}\.\w{1,10}(?=:\d|", line)/g;
const EXCEPTION = /\b(?!Assertion)[A-Z]\w{1,40}(?:Error|Exception)\b|^ *Error: (?!expect)/m;
const ASSERTION = /assert|expect/i;

interface Report {
  title: string[];
  body: string[];
  /** The body without blank lines and rules. */
  content: string[];
}

/** Failures with one cause are shown once, followed by the names of the others. */
export const failures: Family = {
  name: 'failures',
  sign: TITLE,
  shorten(lines, job) {
    const runs = sectionsOf(lines, (line) => RUN_BOUNDARY.test(line) || isHeading(line));
    return flatMap(
      shareRoom(runs, job.room, (run, room) => foldRun(run, { ...job, room: Math.max(room, job.room / 2) }, room)),
      (run) => run,
    );
  },
};

/** `job.room` is generous, and decides what is folded. Further examples only use what is left of the run's `share`. */
function foldRun(lines: string[], job: Job, share: number): string[] {
  const sections = sectionsOf(lines, (line) => TITLE.test(line) || AFTER_REPORT.test(line)).map(reportOf);
  const reports = sections.filter((section, index) => standsAlone(section, sections[index - 1]));
  if (reports.length < 2) return lines;
  // The other lines take room too, though later families may still shorten them.
  const isReport = new Set(reports);
  const others = bytesOf(flatMap(sections, (section) => (isReport.has(section) ? [] : linesOf(section))));
  const room = Math.max(job.room - others, job.room / 2);
  const replacements = new Map<Report, string[]>();
  for (const own of groupBy(reports, ({ title }) => TITLES.find((style) => style.test(title[0] ?? ''))).values()) {
    const spare = ((share - others) * own.length) / reports.length;
    for (const [report, replacement] of foldRunner(own, { ...job, room }, spare)) replacements.set(report, replacement);
  }
  return flatMap(sections, (section) => replacements.get(section) ?? linesOf(section));
}

/** Vitest stacks the titles of tests that share an error, and a TAP suite only says that its tests failed. */
function standsAlone({ title, content }: Report, previous?: Report): boolean {
  const isStacked = previous?.title[0]?.startsWith(' FAIL') && previous.body.length === 0;
  return title.length > 0 && content.length > 0 && !isStacked && !content.some((line) => SUITE_FAILED.test(line));
}

/** What to print in place of the reports of one runner. */
function foldRunner(reports: Report[], job: Job, spare: number): Map<Report, string[]> {
  // Jest prints every report a second time at the end of a long run.
  const isFlood = new Set(reports.map(({ title }) => title.join())).size > MANY_FAILURES;
  const causes = [...groupBy(reports, isFlood ? causeOf : ({ content }) => content.join('\n'))];
  const fits = !isFlood || causes.reduce((sum, [, [first]]) => sum + bytesOf(linesOf(first)), 0) <= job.room;
  const groups = fits ? causes.map(([, group]) => group) : alikeOf(causes);
  const examples = fits ? 1 : examplesThatFit(groups, spare);
  const replacements = new Map<Report, string[]>();
  for (const group of groups) {
    const last = group[examples - 1];
    const rest = group.slice(examples);
    if (!last || rest.length === 0) continue;
    const names = new Set(rest.map(nameOf));
    names.delete(nameOf(last));
    const list = joinVariants([...names], (job.room / 2) * (rest.length / reports.length)).map((name) => `  ${name}`);
    const heading = names.size > 0 ? [note(fits ? 'the same error in:' : 'the same error, values aside, in:')] : [];
    const end = last.body.findLastIndex(hasContent) + 1;
    replacements.set(last, last.title.concat(last.body.slice(0, end), heading, list, last.body.slice(end)));
    for (const report of rest) {
      replacements.set(report, []);
      job.leaveOut(fits ? 'repeated failures' : 'similar failures, for lack of room', report.body.length);
    }
  }
  return replacements;
}

/** How many reports of each group can stay whole, beside the names of the rest. */
function examplesThatFit(groups: Report[][], room: number): number {
  let left =
    room -
    groups.length * NOTE_BYTES -
    bytesOf(flatMap(groups, (group) => group.map((report) => `  ${nameOf(report)}`)));
  let count = 0;
  for (let open = groups; open.length > 0; open = open.filter(({ length }) => length > count)) {
    for (const report of flatMap(open, (group) => group.slice(count, count + 1))) {
      left -= bytesOf(linesOf(report)) - Buffer.byteLength(nameOf(report));
    }
    if (left < 0) break;
    count++;
  }
  return Math.max(count, EXAMPLES);
}

/** The first report of each cause leads its group, so that the examples differ. */
function alikeOf(causes: [string, [Report, ...Report[]]][]): Report[][] {
  const kinds = groupBy(causes, ([cause, [first]]) => kindOf(cause, first));
  return [...kinds.values()].map((alike) =>
    alike.map(([, [first]]) => first).concat(alike.flatMap(([, group]) => group.slice(1))),
  );
}

function linesOf({ title, body }: Report): string[] {
  return title.concat(body);
}

function reportOf(section: string[]): Report {
  const [first = ''] = section;
  if (!TITLE.test(first)) return { title: [], body: section, content: [] };
  // Mocha gives each enclosing suite a line of the title, and ends it with a colon.
  const last = endOfRun(section, 1, (line) => /^ {7,}\S/.test(line) && !line.endsWith(':'));
  const length = /^ {2}\d+\) /.test(first) && /^ {7,}\S.*:$/.test(section[last] ?? '') ? last + 1 : 1;
  const body = section.slice(length);
  return { title: section.slice(0, length), body, content: body.filter(hasContent) };
}

function hasContent(line: string): boolean {
  return !isBlank(line) && !DECORATION.test(line);
}

/** The error and where it was raised, without the way there. */
function causeOf({ title, content: lines }: Report): string {
  const own = (frame: RegExp) => (line: string) => frame.test(line) && !isLibraryFrame(line);
  if (PYTEST_TITLE.test(title[0] ?? '')) {
    const innermost = lines.findLast(own(/^\S+:\d+: /));
    return lines.filter((line) => line === innermost || !/^(?:\w+ += |> | {4}|\S+:\d+: $)/.test(line)).join('\n');
  }
  const innermost = lines.findLast(own(/^ {2}File "/)) ?? lines.find(own(FRAME));
  const isWayThere = (line: string, index: number): boolean =>
    FRAME.test(line) ||
    /^ +(?:File "|location: )/.test(line) ||
    (line.startsWith('    ') && lines[index - 1]?.startsWith('  File "') === true);
  return lines.filter((line, index) => line === innermost || !isWayThere(line, index)).join('\n');
}

/** Assertions in one file that differ only in their values and line are of one kind. Other errors are each their own. */
function kindOf(cause: string, { content }: Report): string {
  const error = cause
    .split('\n')
    .filter((line) => !isExcerpt(line))
    .join('\n');
  if (!ASSERTION.test(error) || EXCEPTION.test(error)) return cause;
  const files = new Set(content.flatMap((line) => (/:\d|", line/.test(line) ? (line.match(FILE_PATH) ?? []) : [])));
  return error.replace(/"[^"\n]*"|'[^'\n]*'|\d+/g, '') + [...files].join();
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
