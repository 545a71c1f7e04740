import type { Family, Job } from '../../family';
import { bytesOf, countOf, flatMap, indentOf, isBlank, note, sectionsOf } from '../../lines';
import { listByFolder, listPaths } from '../../paths';
import { fullestThatFits } from '../../room';
import { asGrepLines } from './dialects';
import { aroundMatch, type Block, blocksOf, clipMinified, type Hit } from './hits';

/** The characters of a match that stay when not all of it can: usually, and at the least. */
const WIDE = 100;
const NARROW = 48;
/** No hit with its text, and no file's name, takes fewer bytes. It spares a flood the steps that cannot fit. */
const MIN_BYTES = 4;

/** How much is shown of matches that do not all fit. */
interface Detail {
  width: number;
  /** Whether matches without text keep their line numbers, or are only counted. */
  hasNumbers: boolean;
}

/** grep, ripgrep and their like. Without room, it gives up context, then text, then line numbers, then names. */
export const search: Family = {
  name: 'search',
  sign: /^/,
  shorten(lines, job) {
    const blocks = blocksOf(asGrepLines(lines, job.command), job.command);
    const mayFit = lines.length * MIN_BYTES <= job.room;
    const inFull = mayFit ? listInFull(blocks, job) : null;
    if (inFull && bytesOf(inFull) <= job.room) return inFull;
    const matches = withContext(blocks, 0).filter((block) => block !== '--');
    return (
      withLessContext(blocks, job) ??
      withSomeText(matches, job) ??
      namesOnly(matches, job) ??
      inFull ??
      listInFull(blocks, job)
    );
  },
};

function filesIn(blocks: Block[]): [Hit, ...Hit[]][] {
  return blocks.filter((block) => typeof block !== 'string');
}

function listInFull(blocks: Block[], { searchTerms }: Job): string[] {
  return flatMap(blocks, (block) => {
    if (typeof block === 'string') return [clipMinified(block, searchTerms)];
    // Indentation means something only between neighbouring lines.
    const hasContext = block.some(({ isMatch }) => !isMatch);
    const margin = block.reduce((least, { text }) => (isBlank(text) ? least : Math.min(least, indentOf(text))), 1e9);
    return listFile(block, (text) => clipMinified(hasContext ? text.slice(margin) : text.trimStart(), searchTerms));
  });
}

function listFile(hits: Hit[], show: (text: string) => string): string[] {
  const rows = hits.map(({ line, text, isMatch }) => `${line && line + (isMatch ? ':' : '-')} ${show(text)}`);
  const file = hits[0]?.file;
  if (!file) return rows;
  return rows.length === 1 ? [`${file}:${rows[0]}`] : [file].concat(rows);
}

/** Only the context that is within `reach` lines of a match. */
function withContext(blocks: Block[], reach: number): Block[] {
  return flatMap(blocks, (block): Block[] => {
    if (typeof block === 'string' || block.every(({ isMatch }) => isMatch)) return [block];
    const isNear = ({ line }: Hit, index: number): boolean =>
      block
        .slice(Math.max(0, index - reach), index + reach + 1)
        .some((other) => other.isMatch && Math.abs(Number(other.line) - Number(line)) <= reach);
    const [first, ...rest] = block.filter(isNear);
    return first ? [[first, ...rest]] : [];
  });
}

function withLessContext(blocks: Block[], job: Job): string[] | null {
  const hits = flatMap(filesIn(blocks), (file) => file);
  const matches = hits.filter(({ isMatch }) => isMatch).length;
  if (matches === hits.length || matches * MIN_BYTES > job.room) return null;
  const furthest = Math.min(hits.length - matches, Math.floor(job.room / MIN_BYTES / matches), 200);
  // Each line of reach is given to one file after another.
  return fullestThatFits((furthest + 1) * blocks.length, job.room, (amount) => {
    const reach = Math.floor(amount / blocks.length);
    const wider = amount % blocks.length;
    const shown = withContext(blocks.slice(0, wider), reach + 1).concat(withContext(blocks.slice(wider), reach));
    const what = reach === 0 ? 'the context of' : `context beyond ${countOf(reach, 'line')} from`;
    return listInFull(shown, job).concat(note(`no room for ${what} the ${wider > 0 ? 'later ' : ''}matches`));
  });
}

/** Every file gets the text of one match before any gets that of a second. */
function withSomeText(blocks: Block[], job: Job): string[] | null {
  const files = filesIn(blocks);
  if (files.length === 0 || files.length * MIN_BYTES > job.room) return null;
  const total = files.reduce((sum, { length }) => sum + length, 0);
  const most = Math.min(total, Math.floor(job.room / MIN_BYTES));
  const numbers = total * 2 <= job.room ? [true, false] : [false];
  const details = numbers.flatMap((hasNumbers) => [WIDE, NARROW].map((width) => ({ width, hasNumbers })));
  const render = (detail: Detail, shown: number): string[] => {
    const what =
      shown === total ? 'the whole text' : `the text${detail.hasNumbers ? '' : ' and numbers'} of ${total - shown}`;
    const advice = note(`no room for ${what} of ${total} matching lines; narrow the search to see them`);
    return listSome(blocks, sharesOf(files, shown), detail, job).concat(advice);
  };
  for (const least of [files.length, 0]) {
    for (const detail of details) {
      const lines = fullestThatFits(most - least, job.room, (more) => render(detail, least + more));
      if (lines) return lines;
    }
  }
  return null;
}

/** Deals `count` matches out to the files, one to each in turn. */
function sharesOf(files: Hit[][], count: number): Map<Block | Hit[], number> {
  const shares = new Map<Block | Hit[], number>();
  for (let round = 1, left = count, open = files; left > 0 && open.length > 0; round++) {
    for (const file of open.slice(0, left)) shares.set(file, round);
    left -= open.length;
    open = open.filter(({ length }) => length > round);
  }
  return shares;
}

function listSome(
  blocks: Block[],
  shares: Map<Block | Hit[], number>,
  { width, hasNumbers }: Detail,
  job: Job,
): string[] {
  const numbersOf = (hits: Hit[]): string =>
    hasNumbers && hits[0]?.line ? hits.map(({ line }) => line).join(',') : '';
  const hasNoText = (block: Block = ''): boolean => typeof block !== 'string' && !shares.has(block);
  const sections = sectionsOf(blocks, (block, index) => !hasNoText(block) || !hasNoText(blocks[index - 1]));
  return flatMap(sections, (section) => {
    const [block = ''] = section;
    if (typeof block === 'string') return [clipMinified(block, job.searchTerms)];
    if (hasNoText(block)) {
      const suffixOf = (hits: Hit[], numbers = numbersOf(hits)): string =>
        numbers ? `:${numbers}` : ` (${hits.length})`;
      return listByFolder(filesIn(section).map((hits) => ({ path: hits[0].file, suffix: suffixOf(hits) })));
    }
    const share = shares.get(block);
    const rows = listFile(block.slice(0, share), (text) => aroundMatch(text.trim(), job.searchTerms, width));
    const rest = block.slice(share);
    const numbers = numbersOf(rest);
    return rest.length === 0 ? rows : rows.concat(note(numbers ? `also at ${numbers}` : `${rest.length} more`));
  });
}

/** Null when the lines that are no hits leave no room, so that giving up the hits would gain nothing. */
function namesOnly(blocks: Block[], job: Job): string[] | null {
  const files = filesIn(blocks);
  const total = files.reduce((sum, { length }) => sum + length, 0);
  const advice = note(`no room for the text and numbers of ${total} matching lines; narrow the search to see them`);
  const messages = blocks
    .filter((block) => typeof block === 'string')
    .map((line) => clipMinified(line, job.searchTerms));
  const room = job.room - bytesOf(messages.concat(advice));
  if (room <= 0 || files.length === 0) return null;
  const sections = sectionsOf(
    blocks,
    (block, index) => typeof block === 'string' || typeof blocks[index - 1] === 'string',
  );
  const names = flatMap(sections, (section) => {
    if (typeof section[0] === 'string') return [clipMinified(section[0], job.searchTerms)];
    const paths = filesIn(section).map(([{ file }]) => file);
    return listPaths(paths, (room * paths.length) / files.length);
  }).concat(advice);
  return bytesOf(names) <= job.room ? names : null;
}
