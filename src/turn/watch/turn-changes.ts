// A turn's changes in all the checkouts that it worked in, as one record.
import { relative, sep } from 'node:path';
import { someOf, unique } from '../../text/lists';
import { checkoutAt, checkoutFolder, MAIN_CHECKOUT } from '../../workspace/checkouts';
import { isSame, readManifest, writeFiles } from '../../workspace/snapshots/manifest';
import { storeOf } from '../../workspace/snapshots/reference';
import { currentBranch } from '../../workspace/snapshots/reflog';
import type { Changes } from '../changes';
import type { Checkout } from '../checkout';
import type { BegunTurn } from '../turn';
import { type CheckoutChanges, changesInCheckout, type Watched } from './checkout-changes';
import { type Look, noteLook, readLooks } from './looks';
import { manifestIfKept } from './timeline';
import { noteEnded, openWriter, type Period, rivalsOf, writersOf } from './writers';

type Part = CheckoutChanges & { id: string; folder: string };

interface Known extends Pick<Watched, 'include'> {
  testRuns: Period[];
  /** The transcript was read, and the model never answered. */
  hadNoReply: boolean;
}

const NAMES_SHOWN = 3;

/** Throws if nothing can be told. */
export async function turnChanges(
  checkout: Checkout,
  turn: BegunTurn,
  { testRuns, hadNoReply, include }: Known,
): Promise<Changes> {
  const { folder: root, stateFolder, env } = checkout;
  const { startedAt, cwd, sentBackFor = [], whyNoSnapshot = 'its snapshot is damaged or has expired' } = turn.run;
  const store = storeOf(checkout);
  const first = turn.run.snapshot === null ? null : manifestIfKept(store, turn.run.snapshot);
  const snapshot = first && turn.run.snapshot;
  const home = first?.checkout ?? (checkoutAt(root, cwd) ?? checkoutAt(root, root))?.id ?? MAIN_CHECKOUT;
  const files = { stateFolder, sessionId: turn.sessionId, id: turn.id };
  const looks = readLooks(files);
  const own = writersOf(checkout, turn, home, hadNoReply ? null : startedAt);
  const ids = unique([home, ...own.map((writer) => writer.checkout)]);
  const tests = ids.flatMap((id) => testRuns.map((period) => openWriter(id, period, 'other')));
  const writers = [...own, ...tests, ...rivalsOf(checkout, turn, home, startedAt)];

  const parts: Part[] = [];
  for (const id of ids) {
    const folder = checkoutFolder(root, id);
    if (folder === null) continue;
    const isHere = (each: { checkout: string }): boolean => each.checkout === id;
    const start = id === home ? snapshot : null;
    const watched = { startedAt, start, looks: looks.filter(isHere), writers: writers.filter(isHere), include };
    parts.push({ ...(await changesInCheckout({ ...watched, checkout: { folder, stateFolder, env } })), id, folder });
  }
  const hasOwn = (part: Part): boolean => part.files.some(({ edits }) => edits.length > 0);
  const main = parts.find(hasOwn) ?? parts[0];
  if (!main) throw new Error(`the folder ${cwd} no longer exists`);
  const unwatched = unique(parts.flatMap((part) => part.unwatched.map(({ label }) => `“${label}”`)));
  const causeIn = ({ id, folder }: Part): string => (id === home ? whyNoSnapshot : `there is no snapshot of ${folder}`);
  const blind = parts.find((part) => part.unwatched.length > 0);
  if (blind && !hasOwn(main)) throw new Error(causeIn(blind));

  const others = parts.filter((part) => part !== main && hasOwn(part));
  const startOf = ({ folder }: Part): string => `${relative(main.folder, folder).split(sep).join('/')}/`;
  const all = [
    ...main.files,
    ...others.flatMap((part) =>
      part.files.flatMap(({ file, edits }) =>
        edits.length > 0 ? { file: { ...file, path: startOf(part) + file.path }, edits } : [],
      ),
    ),
  ];
  const leftOut = unique([
    ...(blind ? [`What ${someOf(unwatched, NAMES_SHOWN)} changed is unknown: ${causeIn(blind)}.`] : []),
    ...[main, ...others].flatMap((part) => part.leftOut),
  ]);
  const sentBack = sentBackIn(store, main, looks, sentBackFor);
  noteEnded(checkout, turn);
  for (const { id, after } of parts) noteStop(files, id, after);
  return {
    files: all.map(({ file }) => file),
    commits: parts.flatMap(({ commits }) => commits),
    leftOut,
    isLeftOutUsual: (leftOut.length === 1 && main.isLeftOutUsual) || undefined,
    before: main.before,
    after: main.after,
    edits: pairsOf(store, main.takenAt, all),
    checkout: main.id,
    branch: (await currentBranch({ folder: main.folder, stateFolder, env })) ?? undefined,
    elsewhere: others.length > 0 ? others.map(startOf) : undefined,
    isUnclear: blind !== undefined || parts.some(({ isUnclear }) => isUnclear),
    sentBack,
  };
}

/** The agent may go on from here, if it is woken or sent back. */
function noteStop(turn: Parameters<typeof noteLook>[0], checkout: string, named: string): void {
  try {
    noteLook(turn, { step: null, when: 'after', at: Date.now(), checkout, paths: [], named });
  } catch {
    // Its session was deleted, or the store cannot be written, which the turn says.
  }
}

function pairsOf(store: string, takenAt: number, files: CheckoutChanges['files']): Changes['edits'] {
  const depth = files.reduce((most, { edits }) => Math.max(most, edits.length), 0);
  return Array.from({ length: depth }, (_, index) => {
    const side = (name: 'before' | 'after'): string =>
      writeFiles(
        store,
        takenAt,
        files.flatMap(({ file, edits }) => (index < edits.length ? [[file.path, edits[index]?.[name]]] : [])),
      );
    return { before: side('before'), after: side('after') };
  });
}

/** The agent may take out a change that was not its own after all, so the files are kept as they were at that stop. */
function sentBackIn(store: string, part: Part, looks: Look[], paths: string[]): Changes['sentBack'] {
  if (paths.length === 0) return undefined;
  const [first, last] = [readManifest(store, part.before), readManifest(store, part.after)];
  for (const { step, checkout, named } of looks) {
    const stop = step === null && checkout === part.id && named && manifestIfKept(store, named);
    if (!stop || paths.every((path) => isSame(stop.files.get(path), first.files.get(path)))) continue;
    const changed = paths.filter((path) => !isSame(stop.files.get(path), last.files.get(path)));
    return changed.length > 0 ? { before: named, after: part.after, paths: changed } : undefined;
  }
  return undefined;
}
