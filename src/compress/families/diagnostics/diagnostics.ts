import type { Family, Job } from '../../family';
import { isHeading } from '../../headings';
import { flatMap, groupBy, isBlank, note, sectionsOf } from '../../lines';
import { listByFolder } from '../../paths';
import { compilesOneFile } from '../build-progress';
import { isExcerpt } from '../excerpts';
import { type Diagnostic, isContext, NOTE, parseDiagnostics, UNDERLINE } from './formats';

/** Past this many of one severity, messages that differ only in a name or a figure are listed together. */
const FLOOD = 40;
/** A message that occurs this rarely is never merged with one that reads differently. */
const RARE = 3;
/** Up to this many kinds of warning keep their quoted source, unless there are errors to look at. */
const FEW_WARNINGS = 10;

const SYSTEM_HEADER = /^\/(?:usr|opt|Library|Applications)\/(?:[^:]*\/)?include\//;
const UNHELPFUL_NOTE = /: note: candidate|\/c\+\+\/[^:]{1,100}[\d:]{1,20} note: in instantiation of /;
/** Quoted names and figures. A rule's code is neither. */
const VARIABLE = /(?<!\w)(?:'[^']{0,200}'|"[^"]{0,200}"|`[^`]{0,200}`|‘[^’]{0,200}’)|(?<= )\d+\b/g;
/** rustc names a lint only where it first fires, and its suggested edit differs from place to place. */
const SAID_ONCE = /^ *= (?:note: `(?:#\[|-[DW] )|help: to override `-D)|^ *\d* +[+~-] /;

type Group = [Diagnostic, ...Diagnostic[]];

/** Compilers, type checkers and linters. Each message is shown once, with every place where it occurs. */
export const diagnostics: Family = {
  name: 'diagnostics',
  sign: /\w(?::\d+(?::\d+(?::| -) |: (?:error|warning|fatal|info|style|[A-Z]+\d))|\(\d+,\d+\): |:\[\d+,\d+\] |: line \d+, col )|^ {1,12}(?:--> |\d+:\d+ +[ew✖⚠])/m,
  shorten(lines, job) {
    const items = flatMap(sectionsOf(lines, isHeading), parseDiagnostics);
    // Pyright heads each file's findings with its name, which would mislead once they are regrouped.
    const rest = items.filter((item, index) => {
      const next = items[index + 1];
      return typeof next !== 'object' || next.file !== item;
    });
    // Any line between findings may be a heading, after which the same path can be another file.
    const parts = sectionsOf(rest, (item) => typeof item === 'string' && !isBlank(item) && !compilesOneFile(item));
    return flatMap(parts, (part) => regroup(part, job));
  },
};

function regroup(items: (Diagnostic | string)[], job: Job): string[] {
  const found = items.filter((item) => typeof item !== 'string');
  for (const diagnostic of found) diagnostic.details = withoutCandidates(diagnostic.details, job);
  const hasErrors = found.some(({ isWarning }) => !isWarning);
  const rendered = new Map<Diagnostic, string[]>();
  for (const list of listsOf(found)) {
    const groups = groupsOf(list);
    const [{ isWarning }] = list;
    for (const group of groups) {
      const brief = isWarning || (list.length > FLOOD && group.length > RARE);
      const quotes = isWarning ? !hasErrors && groups.length <= FEW_WARNINGS : !brief;
      rendered.set(group[0], render(group, { quotes, brief }, job));
    }
  }
  return flatMap(items, (item) => (typeof item === 'string' ? [item] : (rendered.get(item) ?? [])));
}

/** One list for each tool's errors, and one for its warnings. */
function listsOf(found: Diagnostic[]): Group[] {
  const byTool = [...groupBy(found, ({ format }) => format).values()];
  return byTool.flatMap((list) => [...groupBy(list, ({ isWarning }) => isWarning).values()]);
}

/** C++ lists every overload in the system's headers that did not fit, and every template on the way there. */
function withoutCandidates(details: string[], job: Job): string[] {
  if (!details.some((line) => line.includes(': note: '))) return details;
  let inSystemHeader = false;
  const kept = sectionsOf(details, (line) => NOTE.test(line) || isContext(line)).flatMap((section) => {
    const [first = ''] = section;
    if (isContext(first)) return [];
    if (!NOTE.test(first)) return section;
    if (!/: note: {3}/.test(first)) inSystemHeader = SYSTEM_HEADER.test(first) && UNHELPFUL_NOTE.test(first);
    return inSystemHeader ? [] : section;
  });
  job.leaveOut('notes from system headers', details.length - kept.length);
  return kept;
}

/** The details that say something. Under a gutter, that is the labels. */
function remarksOf({ details }: Diagnostic): string[] {
  return details.filter((line, index) => {
    if (isExcerpt(line)) return /^ *\|.*[a-zA-Z]/.test(line);
    return !(isBlank(line) || UNDERLINE.test(line) || UNDERLINE.test(details[index + 1] ?? ''));
  });
}

function wordingOf(diagnostic: Diagnostic): string {
  if (diagnostic.details.length === 0) return diagnostic.message;
  const remarks = remarksOf(diagnostic).filter((line) => !SAID_ONCE.test(line));
  // An error's note about another place, such as where a macro was used, tells it from the next.
  const isAside = (line: string): boolean =>
    diagnostic.isWarning || line.startsWith(`${diagnostic.file}:${diagnostic.line}:`);
  const texts = remarks.map((line) => (isAside(line) ? line.replace(NOTE, '') : line).replace(/^[ |^~-]+/, ''));
  return [diagnostic.message].concat(texts).join('\n');
}

function groupsOf(list: Diagnostic[]): Group[] {
  const exact = groupBy(list, wordingOf);
  if (list.length <= FLOOD) return [...exact.values()];
  return [...groupBy(exact, ([wording]) => wording.replace(VARIABLE, '…')).values()].flatMap((alike) => {
    const groups = alike.map(([, group]) => group);
    const [first, ...rest] = flatMap(groups, (group) => group);
    return first && rest.length >= RARE ? [[first, ...rest] satisfies Group] : groups;
  });
}

function render(group: Group, style: { quotes: boolean; brief: boolean }, job: Job): string[] {
  const [first, ...rest] = group;
  const details = style.quotes
    ? first.details.filter((line) => !isBlank(line) && !UNDERLINE.test(line))
    : remarksOf(first);
  const context = first.isWarning && !SYSTEM_HEADER.test(first.file) ? [] : first.context;
  const shown = context.concat(first.heading, details);
  const around = group.reduce((sum, { context, details }) => sum + context.length + details.length, 0);
  job.leaveOut('quoted source and notes', around - context.length - details.length);
  if (rest.length === 0) return shown;
  if (style.brief) return shown.concat(briefPlaces(first, rest));
  return shown.concat(
    `  ${note(`also at ${[...new Set(rest.map(({ file, line }) => `${file}:${line}`))].join(', ')}`)}`,
  );
}

/** Every file and line, each with the names or figures in which its message differs. */
function briefPlaces(first: Diagnostic, rest: Diagnostic[]): string[] {
  const usual = first.message.match(VARIABLE) ?? [];
  const wordings = [...groupBy(rest, ({ message }) => message)].map(([message, alike]) => ({
    values: message.match(VARIABLE) ?? [],
    alike,
  }));
  const varies = usual.map((value, position) => wordings.some(({ values }) => values[position] !== value));
  const findings = flatMap(wordings, ({ values, alike }) => {
    const difference = values.filter((_, position) => varies[position]).join(' ');
    return alike.map(({ file, line }) => ({ file, line, difference }));
  });
  const entries = [...groupBy(findings, ({ file }) => file)].map(([path, inFile]) => {
    const byValues = groupBy(inFile, ({ difference }) => difference);
    const places = [...byValues].map(([values, alike]) => {
      const numbers = [...new Set(alike.map(({ line }) => line))].join(',');
      return values === '' ? numbers : `${numbers} (${values})`;
    });
    return { path, suffix: `:${places.join(', ')}` };
  });
  const places = listByFolder(entries);
  const lead = varies.includes(true) ? 'also at these lines, with what differs in parentheses:' : 'also at';
  if (places.length === 1) return [`  ${note(`${lead} ${places[0]}`)}`];
  return [`  ${note(lead)}`].concat(places.map((place) => `  ${place}`));
}
