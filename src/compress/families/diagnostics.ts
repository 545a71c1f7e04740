import type { Family, Job } from '../family';
import { groupBy, isBlank, note, sectionsOf } from '../lines';
import { listByFolder } from '../paths';
import { CONTEXT, type Diagnostic, NOTE, parseDiagnostics, UNDERLINE } from './diagnostic-formats';
import { isExcerpt } from './excerpts';

/** Past this many of one severity, messages that differ only in a name or a figure are listed together. */
const FLOOD = 40;
/** A message that occurs this rarely is never merged with one that reads differently. */
const RARE = 3;
/** Up to this many kinds of warning keep their quoted source, unless there are errors to look at. */
const FEW_WARNINGS = 10;

const WARNING = /^(?:\[?warning|info|style|⚠|[CRW]\d{4}\b)/i;
const SYSTEM_HEADER = /^\/(?:usr|opt|Library|Applications)\/(?:[^:]*\/)?include\//;
/** Quoted names and figures. A rule's code is neither. */
const VARIABLE = /(?<!\w)(?:'[^']{0,200}'|"[^"]{0,200}"|`[^`]{0,200}`|‘[^’]{0,200}’)|(?<= )\d+\b/g;
const RULE_LINK = /^ *= (?:help: for further information visit|note: `(?:#\[|-[DW] )|help: to override `-D)/;

/** Compilers, type checkers and linters. Each message is shown once, with every place where it occurs. */
export const diagnostics: Family = {
  name: 'diagnostics',
  sign: /\.\w{1,10}(?::\d+(?::\d+)?(?::| -) |\(\d+,\d+\): |:\[\d+,\d+\] )|^ {1,12}(?:--> |\d+:\d+ +[ew✖⚠])/m,
  shorten(lines, job) {
    const items = parseDiagnostics(lines);
    const found = items.filter((item) => typeof item !== 'string');
    for (const diagnostic of found) diagnostic.details = withoutCandidates(diagnostic.details, job);
    const errors = found.filter(({ message }) => !WARNING.test(message));
    const warnings = found.filter(({ message }) => WARNING.test(message));
    const warningGroups = groupsOf(warnings);

    const rendered = new Map<Diagnostic, string[]>();
    for (const group of groupsOf(errors)) {
      const isFlood = errors.length > FLOOD;
      rendered.set(
        group[0],
        render(group, { quotes: !isFlood || group.length <= RARE, brief: isFlood && group.length > RARE }, job),
      );
    }
    const quotes = errors.length === 0 && warningGroups.length <= FEW_WARNINGS;
    for (const group of warningGroups) rendered.set(group[0], render(group, { quotes, brief: true }, job));
    return items.flatMap((item) => (typeof item === 'string' ? item : (rendered.get(item) ?? [])));
  },
};

/** C++ lists every overload in the system's headers that did not fit, and why. */
function withoutCandidates(details: string[], job: Job): string[] {
  if (details.length === 0) return details;
  let inSystemHeader = false;
  const kept = sectionsOf(details, (line) => NOTE.test(line) || CONTEXT.test(line)).flatMap((section) => {
    const [first = ''] = section;
    if (CONTEXT.test(first)) return [];
    if (!NOTE.test(first)) return section;
    if (!/: note: {3}/.test(first)) inSystemHeader = SYSTEM_HEADER.test(first) && /: note: candidate/.test(first);
    return inSystemHeader ? [] : section;
  });
  job.leaveOut('notes from system headers', details.length - kept.length);
  return kept;
}

/** The details that say something. Under a gutter, that is the labels. */
function remarksOf({ details }: Diagnostic): string[] {
  return details.filter((line, index) => {
    if (isExcerpt(line)) return /^ *\|.*[a-zA-Z]/.test(line);
    return !(isBlank(line) || UNDERLINE.test(line) || UNDERLINE.test(details[index + 1] ?? '') || RULE_LINK.test(line));
  });
}

function groupsOf(list: Diagnostic[]): [Diagnostic, ...Diagnostic[]][] {
  const remarks = (diagnostic: Diagnostic): string =>
    remarksOf(diagnostic)
      .map((line) => line.replace(NOTE, '').replace(/^[ |^~-]+/, ''))
      .join('\n');
  const exact = (diagnostic: Diagnostic): string => `${diagnostic.message}\n${remarks(diagnostic)}`;
  if (list.length <= FLOOD) return [...groupBy(list, exact).values()];
  const alike = groupBy(list, (diagnostic) => exact(diagnostic).replace(VARIABLE, '…'));
  return [...alike.values()].flatMap((group) => (group.length > RARE ? [group] : [...groupBy(group, exact).values()]));
}

function render(group: [Diagnostic, ...Diagnostic[]], style: { quotes: boolean; brief: boolean }, job: Job): string[] {
  const [first, ...rest] = group;
  const details = style.quotes
    ? first.details.filter((line) => !isBlank(line) && !UNDERLINE.test(line) && !RULE_LINK.test(line))
    : remarksOf(first);
  const context = WARNING.test(first.message) && !SYSTEM_HEADER.test(first.file) ? [] : first.context;
  const shown = context.concat(first.heading, details);
  const around = group.reduce((sum, { context, details }) => sum + context.length + details.length, 0);
  job.leaveOut('quoted source and repeated notes', around - context.length - details.length);
  if (rest.length === 0) return shown;
  if (style.brief) return shown.concat(briefPlaces(first, rest));
  return shown.concat(
    `  ${note(`also at ${[...new Set(rest.map(({ file, line }) => `${file}:${line}`))].join(', ')}`)}`,
  );
}

/** Every file and line, each with the names or figures in which its message differs. */
function briefPlaces(first: Diagnostic, rest: Diagnostic[]): string[] {
  const variablesOf = ({ message }: Diagnostic): string[] => message.match(VARIABLE) ?? [];
  const usual = variablesOf(first);
  const variables = new Map(rest.map((other) => [other, other.message === first.message ? usual : variablesOf(other)]));
  const all = [...variables.values()];
  const varies = usual.map((value, position) => all.some((values) => values[position] !== value));
  const entries = [...groupBy(rest, ({ file }) => file)].map(([path, inFile]) => {
    const byValues = groupBy(inFile, (other) => (variables.get(other) ?? []).filter((_, at) => varies[at]).join(' '));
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
