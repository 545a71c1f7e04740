// What changed in one checkout during a turn, and whose each change is.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '../../text/lists';
import { gitFolders } from '../../workspace/checkouts';
import { changedFile, changesBetween, naming } from '../../workspace/snapshots/changes';
import { copyFiles } from '../../workspace/snapshots/copies';
import { looker } from '../../workspace/snapshots/disk';
import { type Edit, headMoves, stashMoves } from '../../workspace/snapshots/git-moves';
import {
  covers,
  isSame,
  type Manifest,
  partialManifest,
  readManifest,
  setEntry,
  writeManifest,
} from '../../workspace/snapshots/manifest';
import { type CheckoutFolders, type Snapshot, storeOf } from '../../workspace/snapshots/reference';
import type { Changes as Difference } from '../../workspace/snapshots/schema';
import { takeSnapshot } from '../../workspace/snapshots/take';
import { authorsOf, type JudgedEdit } from '../authors';
import type { FileChange } from '../changes';
import type { Look } from './looks';
import { manifestIfKept, timelineOf } from './timeline';
import type { Writer } from './writers';

export interface Watched {
  checkout: CheckoutFolders;
  startedAt: number;
  /** The whole snapshot from the turn's start. */
  start: Snapshot | null;
  /** The turn's own. */
  looks: Look[];
  writers: Writer[];
  /** Picks more ignored files to cover. */
  include: ((path: string) => boolean) | undefined;
}

export interface CheckoutChanges extends Omit<Difference, 'files'> {
  /** `edits` are the turn's own, oldest first. */
  files: { file: FileChange; edits: Edit[] }[];
  before: Snapshot;
  after: Snapshot;
  takenAt: number;
  /** The turn may have changed more than `files` calls its own. */
  isUnclear: boolean;
  /** The turn's steps of which no earlier copy was taken. */
  unwatched: Writer[];
}

export async function changesInCheckout(watched: Watched): Promise<CheckoutChanges> {
  const { checkout, writers } = watched;
  const store = storeOf(checkout);
  const own = writers.filter(({ by }) => by === 'turn');
  const { first, last, before, after, isFromGit } = await endsOf(watched);
  const mindsIgnored = own.some(({ isOpen }) => isOpen) && !isFromGit;
  const net = await changesBetween(checkout, before, after, { mindsIgnored });

  const rivals = writers.filter(({ by }) => by === 'other').flatMap(({ looks }) => looks.map(({ named }) => named));
  const between = unique(
    [...watched.looks.flatMap(({ named, whole }) => [named, whole]), ...rivals].flatMap((name) => name ?? []),
  );
  const { sights, changes } = await timelineOf(
    store,
    first,
    between.filter((name) => Number.parseInt(name, 10) >= first.takenAt),
    last,
  );
  const evidence = {
    checkout,
    writers,
    sights: new Map(sights.map((sight) => [sight.snapshot, sight])),
    guessed: new Set(first.guessed),
    moves: await headMoves(
      checkout,
      sights.flatMap(({ manifest }) => (manifest.only ? [] : manifest)),
    ),
    stashes: own.some(({ runsGit }) => runsGit) ? await stashMoves(checkout, first) : [],
  };
  const listed = new Map(net.files.map((file) => [file.path, file]));
  const files: CheckoutChanges['files'] = [];
  let isUnclear = false;
  for (const [path, steps] of changes) {
    const edits = await authorsOf(path, steps, listed.get(path)?.changedAt ?? null, evidence);
    isUnclear ||= edits.some((edit) => edit.isUnclear);
    const file = fileOf(store, path, edits, listed.get(path));
    if (file && (!isFromGit || file.edits.length > 0)) files.push(file);
  }

  const look = looker(checkout.folder);
  // A folder that is too large to copy is as well known as its files are.
  const isKept = (path: string): boolean =>
    covers(first, look(path)?.isDirectory() || first.ignored.has(`${path}/`) ? `${path}/` : path);
  const unkept = unique(own.flatMap(({ paths }) => paths)).filter((path) => !isKept(path));
  const leftOut = [...naming('Not kept for undo', unkept), ...net.leftOut];
  const isLeftOutUsual = unkept.length === 0 && net.isLeftOutUsual;
  const wasWatched = ({ isOpen, paths, to }: Writer): boolean =>
    isOpen ? !first.only && to >= baseTime(watched) : !first.only || paths.every((path) => covers(first, path));
  return {
    files,
    commits: net.commits,
    leftOut: own.length > 0 ? leftOut : [],
    ...(isLeftOutUsual && { isLeftOutUsual }),
    before,
    after,
    takenAt: first.takenAt,
    isUnclear: isUnclear || (own.length > 0 && leftOut.length > 0 && !isLeftOutUsual),
    unwatched: own.filter((writer) => !wasWatched(writer)),
  };
}

function baseTime({ start, looks }: Watched): number {
  const late = start === null && looks.find(({ whole }) => whole);
  return late ? late.at : 0;
}

/** The checkout before the turn and now: whole snapshots as far as there are any, with the copies that steps took. */
async function endsOf({ checkout, start, startedAt, looks, include }: Watched) {
  const store = storeOf(checkout);
  const base = start ?? looks.find(({ whole }) => whole)?.whole;
  const own = looks.filter(({ isUsers }) => !isUsers);
  // A worktree that the agent made for itself began as git wrote it, so it needs no earlier snapshot.
  const isFromGit = !base && own.length === 0 && wasAddedSince(checkout.folder, startedAt);
  const first: Manifest = base ? readManifest(store, base) : partialManifest(startedAt);
  if (isFromGit) first.only = undefined;
  const baseAt = base ? first.takenAt : Number.POSITIVE_INFINITY;
  if (!start) first.takenAt = startedAt;

  const named = unique(own.flatMap(({ paths }) => paths));
  const copies = own.flatMap(
    (look) => (look.when === 'before' && look.named && manifestIfKept(store, look.named)) || [],
  );
  const since = base ?? (isFromGit ? writeManifest(store, first) : undefined);
  const whole = since && (await takeSnapshot(checkout, { since, include }));
  const now = await copyFiles(checkout, named, { withFolders: true });
  const last = whole ? readManifest(store, whole) : now;

  let isAmended = false;
  const paths = unique([...named, ...[...copies, now].flatMap(({ files }) => [...files.keys()])]);
  for (const path of paths) {
    const earliest = copies.find((copy) => covers(copy, path));
    const isNews = earliest && (earliest.takenAt < baseAt || !covers(first, path));
    if (isNews) setEntry(first, path, earliest.files.get(path));
    const isMissed = !covers(last, path) && covers(now, path);
    if (isMissed) setEntry(last, path, now.files.get(path));
    isAmended ||= Boolean(isNews) || isMissed;
  }
  const isAsTaken = whole && since && !isAmended;
  return {
    first,
    last,
    before: isAsTaken ? since : writeManifest(store, first),
    after: isAsTaken ? whole : writeManifest(store, last),
    isFromGit,
  };
}

function wasAddedSince(folder: string, time: number): boolean {
  const git = gitFolders(folder);
  return git !== null && git.own !== git.shared && statSync(join(git.own, 'commondir')).mtimeMs >= time;
}

/** Null for a file that is as it was, unless the turn made it so by taking out somebody else's change. */
function fileOf(
  store: string,
  path: string,
  judged: JudgedEdit[],
  net: Difference['files'][number] | undefined,
): CheckoutChanges['files'][number] | null {
  const own = judged.filter(({ by }) => by === 'turn');
  const edits = joined(own);
  const [first, last] = [edits[0], edits.at(-1)];
  if (!net && judged.at(-1)?.by !== 'turn') return null;
  if (!first || !last) {
    const by = judged.findLast((edit) => edit.by !== 'turn')?.by;
    return net && by ? { file: { ...net, by }, edits } : null;
  }
  const counts =
    own.length === judged.length && net ? [net] : edits.map((edit) => changedFile(store, { path, ...edit }));
  const sum = (name: 'added' | 'removed'): number | null =>
    counts.reduce<number | null>(
      (total, each) => (total === null || each[name] === null ? null : total + each[name]),
      0,
    );
  const change = !first.before ? 'added' : !last.after ? 'deleted' : 'modified';
  const during = own.findLast((edit) => edit.during)?.during;
  const lines = { added: sum('added'), removed: sum('removed') };
  const file: FileChange = {
    path,
    change,
    ...lines,
    changedAt: net?.changedAt ?? null,
    by: 'turn',
    edits: edits.length,
  };
  return { file: during ? { ...file, during } : file, edits };
}

/** Edits that follow each other directly become one. */
function joined(edits: Edit[]): Edit[] {
  const result: Edit[] = [];
  for (const { before, after } of edits) {
    const open = result.length > 0 && isSame(result.at(-1)?.after, before) ? result.pop() : undefined;
    const edit = { before: open ? open.before : before, after };
    if (!isSame(edit.before, edit.after)) result.push(edit);
  }
  return result;
}
