// Workspace tools, containers and CI systems put a label before each line, which hides the line from every rule.
import { anyOf, flatMap, groupBy, isBlank, note, sectionsOf } from './lines';
import { shareRoom } from './room';
import { isAgentCut } from './terminal';

/** A CI system's time has seven decimals. Any other belongs to an application's log, where it is a fact. */
const CI_TIME = /\ufeff?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z/;
const PREFIX = anyOf(
  [
    // `gh run view --log`, and the raw logs of GitHub and Azure
    new RegExp(`(?:[^\\t]{1,120}\\t[^\\t]{1,120}\\t)?${CI_TIME.source}`),
    // Bun and pnpm, Turborepo, Lerna
    /[@a-z][\w./@-]{0,80}[ :][a-z][\w:-]{0,40}:|@[\w.-]{1,40}\/[\w.-]{1,60}:/,
    // Yarn and concurrently, but not a level or a worker of pytest
    /\[(?!(?:info|warn|warning|error|debug|trace|gw\d+)\])(?:\d\d?|[@a-z][\w./@:-]{0,60})\]:?/,
    // Docker Compose, BuildKit
    /[\w.-]{1,60}[-_]\d{1,3} {1,40}\||#\d{1,3} \d{1,5}\.\d{1,3}/,
  ],
  '^',
);
const TIME = new RegExp(`(?:${CI_TIME.source}|(?<=^#\\d+ )[\\d.]+)$`);
const SAMPLE = 24;
const MIN_SHARE = 0.5;
/** Fewer lines than this cost less with their prefix than with a note. */
const MIN_LINES = 4;

interface Row {
  line: string;
  /** The prefix without its time. Null for a line that has no prefix. */
  label: string | null;
  time: string;
  text: string;
}

type Shorten = (lines: string[], room: number) => string[];

/** States each prefix once, and shortens the lines under it. Null if the output is not of that kind. */
export function underPrefixes(lines: string[], room: number, shorten: Shorten): string[] | null {
  const step = Math.ceil(lines.length / SAMPLE);
  const sample = lines.filter((line, index) => index % step === 0 && !isBlank(line));
  const isMost = (test: (line: string) => boolean): boolean => sample.filter(test).length > sample.length * MIN_SHARE;
  if (!isMost(mayHavePrefix) || !isMost((line) => PREFIX.test(line))) return null;

  const rows = lines.filter((line) => line !== '').map(rowOf);
  const stretches = sectionsOf(rows, ({ label }, index) => (label === null) !== (rows[index - 1]?.label === null));
  // Tasks that run side by side are sorted apart, but never across a line that belongs to none of them.
  const groups = flatMap(stretches, (stretch) => [...groupBy(stretch, ({ label }) => label).values()]);
  if (groups.length * MIN_LINES > rows.length || isConversation(rows)) return null;

  const headings = groups.map((group, index) => headingOf(group, groups[index - 1]));
  const texts = groups.map((group) => group.map(({ line, text }) => (isStripped(group) ? text : line)));
  const shortened = shareRoom(texts, room - Buffer.byteLength(headings.join('\n')), shorten);
  return flatMap(shortened, (text, index) => (headings[index] ?? []).concat(text));
}

/** Spares most outputs the compiling of PREFIX. A compiler's `a.ts(1,2): ` is no label. */
function mayHavePrefix(line: string): boolean {
  const colon = line.indexOf(': ');
  if (colon > 0 && line[colon - 1] !== ')') return true;
  return line.startsWith('[') || line.startsWith('#') || line.includes('Z ') || line.includes(' | ');
}

function rowOf(line: string): Row {
  const [prefix] = PREFIX.exec(line) ?? [];
  if (!prefix || (line[prefix.length] ?? ' ') !== ' ' || isAgentCut(line))
    return { line, label: null, time: '', text: line };
  const [time = ''] = TIME.exec(prefix) ?? [];
  return { line, label: prefix.slice(0, prefix.length - time.length), time, text: line.slice(prefix.length + 1) };
}

/** Containers that take turns answer one another, so the order of their lines is a fact. */
function isConversation(rows: Row[]): boolean {
  const turns = rows.filter(({ label }, index) => label?.endsWith('|') && label !== rows[index - 1]?.label);
  return turns.length > new Set(turns.map(({ label }) => label)).size * 2;
}

function isStripped(group: Row[] = []): boolean {
  return group.length >= MIN_LINES && group[0]?.label !== null;
}

function headingOf(group: [Row, ...Row[]], previous?: Row[]): string[] {
  if (!isStripped(group)) return isStripped(previous) ? [note('end of that prefix')] : [];
  const [{ label, time }] = group;
  const lastTime = group.at(-1)?.time;
  const parts = [
    label && `"${label.trim()}"`,
    time && (time === lastTime ? time : `a time from ${time} to ${lastTime}`),
  ];
  return [note(`each line below starts with ${parts.filter(Boolean).join(' and ')}`)];
}
