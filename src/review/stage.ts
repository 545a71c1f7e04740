// Puts a session's changes in git's index. The working files are never written, and what was staged stays staged.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gitFolders } from '../workspace/checkouts';
import { splitAtNul } from '../workspace/git';
import { inScratchFolder } from '../workspace/run-program';
import { isLink } from '../workspace/snapshots/disk';
import { hunksBetween, overlap } from '../workspace/snapshots/hunks';
import { isBinary, linesOf } from '../workspace/snapshots/line-counts';
import { foldersAbove } from '../workspace/snapshots/manifest';
import { mergeLines } from '../workspace/snapshots/merge-lines';
import type { CheckoutFolders } from '../workspace/snapshots/reference';
import { isExecutable, type ReviewFile, type Side } from './changes';
import { withoutOwnLines } from './own-lines';
import { gitIn, ignoredAmong, readBlobs } from './repository';

export interface Staged {
  /** The files whose changes are in the index now. */
  files: ReviewFile[];
  /** `reason` follows the path in a sentence. */
  refused: { path: string; reason: string }[];
}

interface IndexEntry {
  mode: string;
  id: string;
  /** Not in a conflict, and not marked as one that git should overlook. */
  isPlain: boolean;
}

interface Update {
  path: string;
  mode: string;
  /** Null takes it out of the index. */
  content: Buffer | null;
}

const TANGLED = "has other uncommitted work on the session's lines";
const OVER_STAGED = 'has staged changes that this would replace';
/** Staging such a file takes a program that the repository names, or a conversion of all its bytes. */
const CONVERSIONS = ['filter', 'working-tree-encoding', 'ident'];

export async function stage(checkout: CheckoutFolders, files: ReviewFile[]): Promise<Staged> {
  if (!gitFolders(checkout.folder)) throw new Error('This folder is not a git repository, so nothing can be staged.');
  const index = await readIndex(checkout);
  const obstacleTo = await obstacles(
    checkout,
    index,
    files.map(({ path }) => path),
  );
  const names = files.flatMap(({ path }) => [index.get(path)?.id ?? '', `HEAD:${path}`]);
  const blobs = await readBlobs(checkout, names);

  const result: Staged = { files: [], refused: [] };
  const updates: Update[] = [];
  for (const [at, file] of files.entries()) {
    const { path } = file;
    const [staged = null, head = null] = blobs.slice(2 * at, 2 * at + 2);
    const content = obstacleTo(path) ?? (await contentToStage(checkout, file, staged, head));
    if (typeof content === 'string') {
      result.refused.push({ path, reason: content });
      continue;
    }
    result.files.push(file);
    const mode = modeToStage(file, index.get(path));
    if (!isSame(content, staged) || (content && mode !== index.get(path)?.mode)) updates.push({ path, mode, content });
  }
  if (updates.length > 0) await writeIndex(checkout, index, updates);
  return result;
}

async function readIndex(checkout: CheckoutFolders): Promise<Map<string, IndexEntry>> {
  const rows = splitAtNul(await gitIn(checkout, ['ls-files', '--stage', '-v', '-z']));
  return new Map(
    rows.map((row) => {
      const tab = row.indexOf('\t');
      const [tag, mode = '', id = '', stage] = row.slice(0, tab).split(' ');
      return [row.slice(tab + 1), { mode, id, isPlain: tag === 'H' && stage === '0' }];
    }),
  );
}

/** Gives a function that says why a path cannot be staged, whatever is in it. */
async function obstacles(checkout: CheckoutFolders, index: Map<string, IndexEntry>, paths: string[]) {
  const isNested = (path: string): boolean =>
    foldersAbove(path).some((folder) => existsSync(join(checkout.folder, folder, '.git')));
  const ignored = await ignoredAmong(
    checkout,
    paths.filter((path) => !isNested(path)),
  );
  const input = paths.map((path) => `${path}\0`).join('');
  const fields = (await gitIn(checkout, ['check-attr', '-z', '--stdin', ...CONVERSIONS], { input })).split('\0');
  const converted = new Set(
    fields.filter((_, at) => at % 3 === 0 && !/^un(specified|set)$/.test(fields[at + 2] ?? '')),
  );
  const folders = new Set([...index.keys()].flatMap(foldersAbove));
  return (path: string): string | null => {
    if (isNested(path)) return 'is in another repository';
    if (ignored.has(path)) return 'is ignored by git';
    if (converted.has(path)) return 'goes through a git filter';
    if (index.get(path)?.isPlain === false) return 'is in a merge conflict, or git was told to overlook it';
    const isInTheWay = folders.has(path) || foldersAbove(path).some((folder) => index.has(folder));
    return isInTheWay ? 'has changed between a file and a folder' : null;
  };
}

/** The index's version with the session's change made in it, or the reason why there is none. */
async function contentToStage(
  checkout: CheckoutFolders,
  file: ReviewFile,
  inIndex: Buffer | null,
  head: Buffer | null,
): Promise<Buffer | null | string> {
  const [before, now] = await Promise.all([
    asStored(checkout, file.path, file.before),
    asStored(checkout, file.path, file.now),
  ]);
  if (isSame(inIndex, now)) return inIndex;
  // `git add --intent-to-add` leaves an empty file.
  const staged = !head && !before && inIndex?.length === 0 ? null : inIndex;
  const hasStaged = !isSame(staged, head);
  if (file.isMixed) return TANGLED;
  if (before && !staged) return hasStaged ? OVER_STAGED : 'was there before the session, and is not tracked';
  const from = hasStaged && before && now && staged ? withStagedHunks(before, now, staged) : before;
  if (hasStaged && isSame(from, now)) return inIndex;
  const merged = isSame(staged, from) ? now : (from && staged && now && mergeLines(from, staged, now)) || undefined;
  if (merged === undefined) return hasStaged ? OVER_STAGED : TANGLED;
  return hasStaged && !keepsStaged(head, staged, merged) ? OVER_STAGED : merged;
}

/** An earlier Commit may have staged some of the session's hunks already. */
function withStagedHunks(before: Buffer, now: Buffer, staged: Buffer): Buffer {
  if ([before, now, staged].some(isBinary)) return before;
  return withoutOwnLines(before, [{ content: now, isOwn: true, mayBeCommitted: true }], staged).content;
}

function keepsStaged(head: Buffer | null, staged: Buffer | null, next: Buffer | null): boolean {
  if (!staged || !next || isBinary(staged)) return false;
  const lines = linesOf(staged);
  const theirs = hunksBetween(lines, head ? linesOf(head) : []);
  return !hunksBetween(lines, linesOf(next)).some((hunk) => theirs.some((each) => overlap(hunk, each)));
}

/** With the line endings that git would store. */
async function asStored(checkout: CheckoutFolders, path: string, side: Side | null): Promise<Buffer | null> {
  if (!side || isLink(side) || !side.content.includes('\r\n')) return side?.content ?? null;
  const id = await gitIn(checkout, ['hash-object', '-w', '--stdin', `--path=${path}`], { input: side.content });
  const [stored, [inIndex]] = [await readBlobs(checkout, [id.trim()]), await readBlobs(checkout, [`:0:${path}`])];
  // As `git add` does, leave them in a file that was committed with them.
  return inIndex?.includes('\r\n') ? side.content : (stored[0] ?? side.content);
}

function modeToStage({ before, now }: ReviewFile, entry: IndexEntry | undefined): string {
  const modeOf = (side: Side | null): string =>
    !side ? '0' : isLink(side) ? '120000' : isExecutable(side) ? '100755' : '100644';
  return entry && modeOf(before) === modeOf(now) ? entry.mode : modeOf(now);
}

/** One call changes the index, so that either all files are staged or none. */
async function writeIndex(checkout: CheckoutFolders, index: Map<string, IndexEntry>, updates: Update[]): Promise<void> {
  const ids = await inScratchFolder(checkout.env, async (folder) => {
    for (const [at, { content }] of updates.entries()) await writeFile(join(folder, `${at}`), content ?? '');
    const input = updates.map((_, at) => `${join(folder, `${at}`)}\n`).join('');
    return (await gitIn(checkout, ['hash-object', '-w', '--no-filters', '--stdin-paths'], { input })).split('\n');
  });
  const latest = await readIndex(checkout);
  if (updates.some(({ path }) => latest.get(path)?.id !== index.get(path)?.id)) {
    throw new Error('Something else was staged meanwhile, so nothing was changed. Try again.');
  }
  const input = updates.map(({ path, mode }, at) => `${mode} ${ids[at]}\t${path}\0`).join('');
  await gitIn(checkout, ['update-index', '-z', '--index-info'], { input }).catch((cause: { stderr?: string }) => {
    throw new Error(`Nothing was staged. Git says: ${cause.stderr?.split('\n')[0]}`, { cause });
  });
}

const isSame = (one: Buffer | null, other: Buffer | null): boolean =>
  one && other ? one.equals(other) : one === other;
