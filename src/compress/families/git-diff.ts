import type { Family, Job } from '../family';
import { append, countOf, note, sectionsOf } from '../lines';

const FILE = /^diff --git /m;
const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@(.*)$/s;
const GENERATED =
  /\/((?:package-lock|npm-shrinkwrap|packages\.lock)\.json|pnpm-lock\.yaml|go\.sum|[^/]{1,100}\.(?:lock|min\.js|min\.css|js\.map|css\.map))"?$/;
const ASKS_FOR_CONTEXT = / (?:-U\d|--unified|-W\b|--function-context)/;
/** A change to a generated file of up to this size is shown like any other. */
const SMALL_CHANGE_CHARACTERS = 1_500;
/** Fewer unchanged lines than this cost less than the header of another hunk. */
const MIN_GAP = 3;

interface Hunk {
  oldStart: number;
  newStart: number;
  title: string;
  rows: string[];
}

/** Keeps every changed line outside generated files, with one line of context and true line numbers. */
export const gitDiff: Family = {
  name: 'git-diff',
  sign: FILE,
  shorten: (lines, job) =>
    sectionsOf(lines, (line) => FILE.test(line)).flatMap((file) =>
      FILE.test(file[0] ?? '') ? shortenFile(file, job) : file,
    ),
};

function shortenFile(file: string[], job: Job): string[] {
  const [header = [], ...sections] = sectionsOf(file, (line) => HUNK.test(line));
  const parsed = sections.map((section) => ({ section, ...readHunk(section) }));
  const result = header.filter((line) => !/^index \w+\.\.\w+/.test(line));
  const generated = GENERATED.exec((file[0] ?? '').slice(-200))?.[1];
  const changed = parsed.flatMap(({ hunk }) => hunk?.rows.filter(isChange) ?? []);
  const isSkipped =
    generated !== undefined && !job.command.includes(generated) && changed.join('').length > SMALL_CHANGE_CHARACTERS;
  if (isSkipped) result.push(note(`generated file: ${countOf(changed.length, 'changed line')} left out`));
  const keepsContext = ASKS_FOR_CONTEXT.test(job.command);
  for (const { section, hunk, rest } of parsed) {
    if (hunk && isSkipped) append(result, rest);
    else append(result, hunk && !keepsContext ? narrow(hunk, job).concat(rest) : section);
  }
  return result;
}

function isChange(row = ''): boolean {
  return row.startsWith('+') || row.startsWith('-');
}

/** The header's counts say where a hunk ends. One that does not add up was cut or edited, and is left alone. */
function readHunk(section: string[]): { hunk: Hunk | null; rest: string[] } {
  const [, oldStart, oldCount = '1', newStart, newCount = '1', title = ''] = HUNK.exec(section[0] ?? '') ?? [];
  let oldLeft = Number(oldCount);
  let newLeft = Number(newCount);
  let end = 1;
  for (; oldLeft > 0 || newLeft > 0 || section[end]?.startsWith('\\'); end++) {
    const sign = section[end]?.charAt(0);
    if (sign === undefined || !'+- \\'.includes(sign)) return { hunk: null, rest: [] };
    if (sign !== '+' && sign !== '\\') oldLeft--;
    if (sign !== '-' && sign !== '\\') newLeft--;
  }
  const hunk = { oldStart: Number(oldStart), newStart: Number(newStart), title, rows: section.slice(1, end) };
  return { hunk: oldLeft === 0 && newLeft === 0 ? hunk : null, rest: section.slice(end) };
}

function narrow({ oldStart, newStart, title, rows }: Hunk, job: Job): string[] {
  const isNear = (index: number): boolean => {
    const at = rows[index]?.startsWith('\\') ? index - 1 : index;
    const before = rows[at - 1]?.startsWith('\\') ? at - 2 : at - 1;
    return isChange(rows[before]) || isChange(rows[at]) || isChange(rows[at + 1]);
  };
  const marked = rows.map((row, index) => ({ row, near: isNear(index) }));
  const stretches = sectionsOf(marked, ({ near }, index) => near !== marked[index - 1]?.near);
  const hunks: Hunk[] = [];
  let open: Hunk | null = null;
  let oldLine = oldStart;
  let newLine = newStart;
  for (const [index, stretch] of stretches.entries()) {
    const texts = stretch.map(({ row }) => row);
    const isInside = index > 0 && index < stretches.length - 1;
    if (stretch[0]?.near || (isInside && stretch.length < MIN_GAP)) {
      if (!open) {
        open = { oldStart: oldLine, newStart: newLine, title: hunks.length === 0 ? title : '', rows: [] };
        hunks.push(open);
      }
      append(open.rows, texts);
    } else {
      open = null;
      job.leaveOut('diff context', stretch.length);
    }
    oldLine += linesOn(texts, '-');
    newLine += linesOn(texts, '+');
  }
  return hunks.flatMap((hunk) =>
    [
      `@@ -${hunk.oldStart},${linesOn(hunk.rows, '-')} +${hunk.newStart},${linesOn(hunk.rows, '+')} @@${hunk.title}`,
    ].concat(hunk.rows),
  );
}

function linesOn(rows: string[], side: '+' | '-'): number {
  return rows.filter((row) => row === '' || row.startsWith(' ') || row.startsWith(side)).length;
}
