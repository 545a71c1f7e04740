// All that a session changed in one checkout since it began or was last committed, and nobody else's work.
import { join } from 'node:path';
import { someOf, unique } from '../text/lists';
import { plural } from '../text/numbers';
import { checkoutStartOf } from '../turn/changes';
import type { Checkout } from '../turn/checkout';
import { isRunning, type Turn } from '../turn/turn';
import { entryIds, readTurn } from '../turn/turn-store';
import { changedCheckout } from '../undo/turns';
import { checkoutIdOf } from '../workspace/checkouts';
import { isLink, looker, readContent } from '../workspace/snapshots/disk';
import { isBinary } from '../workspace/snapshots/line-counts';
import { type Entry, readManifest } from '../workspace/snapshots/manifest';
import { DamagedCopy, readObject } from '../workspace/snapshots/objects';
import { pauser } from '../workspace/snapshots/pause';
import { snapshotState } from '../workspace/snapshots/read';
import { MAX_FILE_BYTES, storeOf } from '../workspace/snapshots/reference';
import { type Version, withoutOwnLines } from './own-lines';
import { commitTimes, readBlobs } from './repository';

export interface Side {
  content: Buffer;
  /** As `stat` gives it. */
  mode: number;
}

export interface ReviewFile {
  path: string;
  /** The file without the session's work, and as it is on disk. Null where there is no such file. */
  before: Side | null;
  now: Side | null;
  /** Someone else's edit cannot be told apart from the session's, and shows with it. */
  isMixed: boolean;
  /** It changed during a command that did not name it. */
  isUnsure: boolean;
}

export interface SessionChanges {
  files: ReviewFile[];
  /** The session's turns, oldest first, and those of them that changed these files. */
  turns: Turn[];
  authors: Turn[];
  /** Sentences on what is left out. */
  notes: string[];
}

interface OwnEdit {
  before: Entry | undefined;
  after: Entry | undefined;
  turn: Turn;
  isUnsure: boolean;
}

/** The file's latest commit, if that is newer than the session. */
interface Committed {
  at: number;
  content: Buffer | null;
}

const NOTHING = Buffer.alloc(0);
const NAMED_FILES = 3;
export const NO_CHANGES = 'This session has no uncommitted changes.';

class NotKept extends Error {}

export async function sessionChanges(checkout: Checkout, sessionId: string): Promise<SessionChanges> {
  const { store } = checkout;
  const [look, pause] = [looker(checkout.folder), pauser()];
  const turns: Turn[] = [];
  for (const id of entryIds(store, sessionId)) {
    const turn = readTurn(store, { sessionId, id });
    if (turn?.run && !turn.isRewound) turns.push(turn);
    await pause();
  }
  const { edits, notes } = await editsOf(checkout, turns);
  const times = await commitTimes(checkout, turns[0] ? startOf(turns[0]) : Date.now());
  const committed = [...edits.keys()].filter((path) => times.has(path));
  const blobs = await readBlobs(
    checkout,
    committed.map((path) => `HEAD:${path}`),
  );
  const heads = new Map(committed.map((path, at) => [path, { at: times.get(path) ?? 0, content: blobs[at] ?? null }]));

  function onDisk(path: string): Side | null {
    const stats = look(path);
    if (!stats?.isFile() && !stats?.isSymbolicLink()) return null;
    if (stats.size > MAX_FILE_BYTES) throw new NotKept();
    return { content: readContent(join(checkout.folder, path), stats), mode: stats.mode };
  }

  const files: ReviewFile[] = [];
  const unkept: string[] = [];
  const authors = new Set<Turn>();
  for (const [path, all] of [...edits].sort(([one], [other]) => (one < other ? -1 : 1))) {
    await pause();
    try {
      const [now, head] = [onDisk(path), heads.get(path)];
      const { before, isMixed } = withoutEdits(storeOf(checkout), all, now, head);
      if (isSameSide(before, now)) continue;
      const recent = all.filter(({ turn }) => startOf(turn) > (head?.at ?? 0));
      const open = recent.length > 0 ? recent : all.slice(-1);
      files.push({ path, before, now, isMixed, isUnsure: open.some(({ isUnsure }) => isUnsure) });
      for (const { turn } of open) authors.add(turn);
    } catch (error) {
      if (!(error instanceof NotKept || error instanceof DamagedCopy || 'syscall' in Object(error))) throw error;
      unkept.push(path);
    }
  }
  if (unkept.length > 0) notes.push(`Left out as too large or unreadable: ${someOf(unkept, NAMED_FILES)}.`);
  if (turns.some(isRunning)) notes.push('A turn is still running, and its changes are not counted yet.');
  return { files, turns, authors: turns.filter((turn) => authors.has(turn)), notes };
}

const startOf = ({ run, createdAt }: Turn): number => run?.startedAt ?? createdAt;

/** Each file's edits by these turns, oldest first. */
async function editsOf(checkout: Checkout, turns: Turn[]): Promise<{ edits: Map<string, OwnEdit[]>; notes: string[] }> {
  const [store, here, pause] = [storeOf(checkout), checkoutIdOf(checkout.folder), pauser()];
  const edits = new Map<string, OwnEdit[]>();
  const elsewhere: string[] = [];
  let unknown = 0;
  for (const turn of turns) {
    const { changes } = turn;
    if (!changes) {
      if (turn.run?.isTaken && !isRunning(turn)) unknown++;
      continue;
    }
    const undone = new Set(turn.undone);
    const standing = changes.files.filter(({ by, path }) => by === 'turn' && !undone.has(path));
    const isHere = standing.length > 0 && changedCheckout(checkout, turn) === here;
    const own = standing.filter(({ path }) => isHere && checkoutStartOf(changes, path) === '');
    if (own.length < standing.length) elsewhere.push(turn.id);
    if (own.length === 0) continue;
    const pairs = changes.edits ?? [changes];
    if (
      snapshotState(
        checkout,
        pairs.flatMap(({ before, after }) => [before, after]),
      ) !== 'kept'
    ) {
      unknown++;
      continue;
    }
    for (const [index, pair] of pairs.entries()) {
      const [before, after] = [readManifest(store, pair.before).files, readManifest(store, pair.after).files];
      for (const { path, during } of own.filter((file) => index < (file.edits ?? 1))) {
        const edit = { before: before.get(path), after: after.get(path), turn, isUnsure: during !== undefined };
        edits.set(path, [...(edits.get(path) ?? []), edit]);
      }
      await pause();
    }
  }
  const notes = [
    unknown > 0 && `The changes of ${plural(unknown, 'turn')} are left out: no snapshot was taken, or it has expired.`,
    elsewhere.length > 0 && `What ${plural(elsewhere.length, 'turn')} changed in another checkout is left out.`,
  ];
  return { edits, notes: notes.filter((note) => note !== false) };
}

function withoutEdits(
  store: string,
  edits: OwnEdit[],
  now: Side | null,
  head: Committed | undefined,
): Pick<ReviewFile, 'before' | 'isMixed'> {
  function sideOf(entry: Entry | undefined): Side | null {
    if (entry?.hash === null) throw new NotKept();
    return entry ? { content: readObject(store, entry.hash), mode: entry.mode } : null;
  }
  const steps = edits.flatMap(({ before, after, turn }, index) => {
    const isSinceTurn = (each: Turn | undefined): boolean => Boolean(each && head && head.at >= startOf(each));
    return [
      { side: sideOf(before), isOwn: false, mayBeCommitted: isSinceTurn(edits[index - 1]?.turn) },
      { side: sideOf(after), isOwn: true, mayBeCommitted: isSinceTurn(turn) },
    ];
  });
  const first = steps[0]?.side ?? null;
  const isCommitted = steps.some(({ mayBeCommitted }) => mayBeCommitted);
  steps.push({ side: now, isOwn: false, mayBeCommitted: steps.at(-1)?.mayBeCommitted ?? false });
  const hasOthers = steps.some(
    ({ side, isOwn }, at) => at > 0 && !isOwn && !isSameSide(side, steps[at - 1]?.side ?? null),
  );

  // All of a file that the session added is its work, whoever has added to it.
  if (!isCommitted && (!first || !hasOthers)) return { before: first, isMixed: false };
  if (isCommitted && !head?.content) return { before: null, isMixed: false };
  const mode = (isCommitted ? (now ?? first) : first)?.mode ?? 0;
  if (steps.some(({ side }) => side && (isLink(side) || isBinary(side.content)))) {
    return { before: isCommitted && head?.content ? { content: head.content, mode } : first, isMixed: hasOthers };
  }
  const versions = steps.map(({ side, ...rest }): Version => ({ ...rest, content: side?.content ?? NOTHING }));
  const { content, isMixed } = withoutOwnLines(first?.content ?? NOTHING, versions.slice(1), head?.content ?? NOTHING);
  const isModeOwn = edits.some(({ before, after }) => before?.mode !== after?.mode);
  return { before: { content, mode: isModeOwn ? mode : (now?.mode ?? mode) }, isMixed };
}

export const isExecutable = ({ mode }: Side): boolean => (mode & 0o100) !== 0;

function isSameSide(one: Side | null, other: Side | null): boolean {
  if (!one || !other) return one === other;
  return (
    one.content.equals(other.content) && isExecutable(one) === isExecutable(other) && isLink(one) === isLink(other)
  );
}

/** The user's own words in these turns, without repeats. */
export function promptsOf(turns: Turn[]): string[] {
  return unique(
    turns.flatMap(({ prompt, clarification, steering }) => [prompt, clarification?.answer ?? [], steering].flat()),
  );
}
