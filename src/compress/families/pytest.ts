import { selectsTests } from '../command/selection';
import type { Family, Job } from '../family';
import { append, endOfRun, flatMap, groupBy, isBlank, note, sectionsOf } from '../lines';
import { joinVariants, MANY_FAILURES, PYTEST_TITLE } from './failures';
import { keepsPasses } from './selected-tests';
import { isLibraryFrame } from './stack-traces';

const BANNER = /^={3,} .* ={3,}$/;
const TOTALS = /^(?:=+ )?\d+ (?:passed|failed|errors?|skipped|xfailed|xpassed|deselected)\b.* in \d/;
const PASSED = /^(?:[^\s:]+::.* PASSED(?: +\[[ \d%/]+\])?|(?:\[gw\d+\] \[[ \d%/]+\] )?PASSED [^\s:]+::.*)$/;
const DOTS = /^(?:\S+\.py )?([.FEsxX]+) *(?:\[[ \d%/]+\])?$/;
/** pytest-xdist names a test when it starts, and again with its result. */
const STARTED = /^[^\s:]+\.py::\S+ $/;
const VERBOSE_FAILURE = /^([^\s:]+::.*) (?:FAILED|ERROR)(?: +\[[ \d%/]+\])?$/;
const CAPTURED = /^-{3,} .* -{3,}$/;
const FRAME_RULE = /^(?:_ ){10}/;
const LOCATION = /^(?:[^\s:]|:\\|<frozen )+:\d+:(?: in \S+| [\w.]*)?$/;
const WARNING = /^ {2}(\S+:\d+): (\w+: .*)$/;
const FILLER = /^(?:self = <[\w.<>]+ object at 0x\w+>|E +Use -v+ to get more diff)$/;

export const pytest: Family = {
  name: 'pytest',
  sign: /^={3,} (?:test session starts|FAILURES|ERRORS|short test summary info|warnings summary) =|\.py::\S+ PASSED/m,
  shorten: (lines, job) => flatMap(runsOf(withoutEarlyPasses(lines, job)), (run) => shortenRun(run, job)),
};

/** Totals end a run, and what one run reported says nothing of the next. */
function runsOf(lines: string[]): string[][] {
  return sectionsOf(lines, (_, index) => isTotals(lines[index - 1]));
}

/** Most of a long run is passes. Only the last of each stretch can matter, so the later steps are spared the rest. */
function withoutEarlyPasses(lines: string[], job: Job): string[] {
  if (selectsTests(job.command)) return lines;
  const kept: string[] = [];
  let index = 0;
  for (let followsPass = false; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const isPass = PASSED.test(line);
    if (!isPass && startsReports(line)) break;
    if (isPass && followsPass) kept.pop();
    kept.push(line);
    followsPass = isPass;
  }
  job.leaveOut('passing tests and progress', index - kept.length);
  return kept.concat(lines.slice(index));
}

// Here and below, a cheap test spares most lines, and most outputs, the compiling of a pattern.
function isTotals(line = ''): boolean {
  return line.includes(' in ') && TOTALS.test(line);
}

function startsReports(line: string): boolean {
  return line.startsWith('=') && (line.includes('= FAILURES ') || line.includes('= ERRORS '));
}

function isSummaryRow(line: string): boolean {
  return (line.startsWith('FAILED ') || line.startsWith('ERROR ')) && line.split(' ', 2)[1] !== '';
}

function shortenRun(lines: string[], job: Job): string[] {
  const finished = isTotals(lines.at(-1));
  const summarised = new Set(lines.filter(isSummaryRow).map((row) => splitRow(row).id));
  // Without their banner, the first reports were cut off, and a title may be that of a namesake in another file.
  const titles = lines.some(startsReports)
    ? lines.filter((line) => line.startsWith('_') && PYTEST_TITLE.test(line))
    : [];
  const reported = new Set(titles.map(testOfTitle));
  return sectionsOf(lines, (line) => line.startsWith('=') && BANNER.test(line)).flatMap((section) => {
    const banner = section[0] ?? '';
    if (startsReports(banner)) return shortenReports(section, job);
    if (banner.includes('= warnings summary ')) return shortenWarnings(section, job);
    const rest = dropProgress(section, finished && !isTotals(banner), summarised, job);
    return banner.includes('= short test summary ') ? shortenSummary(rest, reported, job) : rest;
  });
}

function dropProgress(lines: string[], finished: boolean, summarised: Set<string>, job: Job): string[] {
  // Until the totals are in, these lines are the only sign of how far the run got.
  const lastPass = finished ? -1 : lines.findLastIndex((line) => PASSED.test(line));
  const showsPasses = keepsPasses(() => lines.filter((line) => PASSED.test(line) || DOTS.test(line)), job);
  const kept = lines.filter((line, index) => {
    if (PASSED.test(line)) return showsPasses || index === lastPass;
    if (line.startsWith('cachedir: ') || line.startsWith('plugins: ')) return false;
    const dots = DOTS.exec(line)?.[1];
    if (dots) return !finished || showsPasses || hasSkips(lines, index) || (summarised.size === 0 && /[FE]/.test(dots));
    if (line.endsWith(' ') && STARTED.test(line))
      return !finished || !/^(?:\[gw\d|[^\s:]+\.py::|$)/.test(lines[index + 1] ?? '.');
    return summarised.size === 0 || !summarised.has(VERBOSE_FAILURE.exec(line)?.[1] ?? '');
  });
  job.leaveOut('passing tests and progress', lines.length - kept.length);
  return kept;
}

/** Whether a row of dots shows a skipped test, or names the file for the rows after it that do. */
function hasSkips(lines: string[], row: number): boolean {
  const goesOn = (line: string): boolean => !line.includes('.py ') && DOTS.test(line);
  const end = lines[row]?.includes('.py ') ? endOfRun(lines, row + 1, goesOn) : row + 1;
  return lines.slice(row, end).some((line) => DOTS.exec(line)?.[1]?.includes('s'));
}

function shortenReports(section: string[], job: Job): string[] {
  return sectionsOf(section, (line) => PYTEST_TITLE.test(line) || CAPTURED.test(line)).flatMap((part) => {
    const [title = '', ...report] = part;
    if (!PYTEST_TITLE.test(title)) return part;
    const kept = shortenTraceback(report);
    job.leaveOut('quoted source and library frames', report.length - kept.length);
    return [title].concat(kept);
  });
}

function shortenTraceback(report: string[]): string[] {
  const isShortFrame = (line = ''): boolean => LOCATION.test(line) && line.includes(': in ');
  const endsLongFrame = (line = ''): boolean => LOCATION.test(line) && !line.includes(': in ');
  const frames = sectionsOf(report, (line, index) => isShortFrame(line) || endsLongFrame(report[index - 1]));
  return frames.flatMap((frame, index) => {
    const location = isShortFrame(frame[0]) ? frame[0] : frame.findLast(endsLongFrame);
    const inLibrary = location !== undefined && isLibraryFrame(location);
    const raised = index === frames.length - 1 || frame.some((line) => line.startsWith('E '));
    const marked = frame.findLastIndex((line) => line.startsWith('> '));
    const isPython = location !== undefined;
    return frame.filter((line, at) => {
      if (FRAME_RULE.test(line) || FILLER.test(line) || (isPython && isBlank(line))) return false;
      if (line === location) return raised || !inLibrary;
      if (inLibrary && /^(?: {4}|> |\w+ += )/.test(line)) return false;
      return !(isPython && at < marked && line.startsWith('    '));
    });
  });
}

/** A line of the short summary. The message includes the dash before it. */
interface Row {
  outcome: string;
  id: string;
  message: string;
}

function splitRow(row: string): Row {
  const space = row.indexOf(' ');
  // A parameter can hold a dash of its own.
  const firstDash = row.indexOf(' - ');
  const dash = row.slice(0, firstDash).includes('[') ? row.indexOf('] - ') + 1 || -1 : firstDash;
  const end = dash < 0 ? row.length : dash;
  return { outcome: row.slice(0, space), id: row.slice(space + 1, end), message: row.slice(end) };
}

function testOfTitle(title: string): string {
  return title.slice(title.indexOf(' ') + 1, title.lastIndexOf(' ')).replace(/^ERROR at \w+ of /, '');
}

/** A row keeps its message unless the test's report, which has all of it, is above. */
function shortenSummary(section: string[], reported: Set<string>, job: Job): string[] {
  const shortRow = (line: string): Row => {
    const row = splitRow(line);
    return reported.has(row.id.split('::').slice(1).join('.')) ? { ...row, message: '' } : row;
  };
  const print = ({ outcome, id, message }: Row): string => `${outcome} ${id}${message}`;
  const rows = section.filter(isSummaryRow);
  if (rows.length <= MANY_FAILURES) return section.map((line) => (isSummaryRow(line) ? print(shortRow(line)) : line));
  const groups = groupBy(rows.map(shortRow), ({ outcome, message }) => outcome + message);
  const joined = [...groups.values()].flatMap((group) => {
    const ids = group.map(({ id }) => id);
    return joinVariants(ids, job.room / 3 / groups.size).map((id) => print({ ...group[0], id }));
  });
  const [banner = '', ...rest] = section.filter((line) => !isSummaryRow(line));
  return [banner].concat(joined, rest);
}

/** Each warning is a paragraph: the tests that raised it, its place and message, and the source line. */
function shortenWarnings(section: string[], job: Job): string[] {
  const paragraphs = sectionsOf(section, (_, index) => index === 1 || section[index - 1] === '').map((lines, index) => {
    const [, place = '', message] = lines.map((line) => WARNING.exec(line)).find(Boolean) ?? [];
    const isPlain = message !== undefined && lines.filter((line) => line.startsWith(' ')).length <= 2;
    return { lines, place, key: isPlain ? message : String(index) };
  });
  const result: string[] = [];
  for (const [first, ...repeats] of groupBy(paragraphs, ({ key }) => key).values()) {
    const tests = first.lines.filter((line) => /^\S+\.py(?:::|: \d+ warning)/.test(line)).slice(3);
    const surplus = new Set(tests);
    append(
      result,
      first.lines.filter((line) => !surplus.has(line) && (line !== '' || repeats.length === 0)),
    );
    job.leaveOut('repeated warnings', tests.length + repeats.reduce((sum, { lines }) => sum + lines.length, 0));
    const byFile = groupBy(repeats, ({ place }) => place.slice(0, place.lastIndexOf(':')));
    for (const [file, places] of byFile) {
      const numbers = places.map(({ place }) => place.slice(file.length + 1));
      result.push(`  ${note(`also at ${file}:${numbers.join(',')}`)}`);
    }
  }
  return result;
}
