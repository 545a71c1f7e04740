// Tells the agent which of its changes have been taken back since its last turn, in an editor, with git or otherwise.
import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { standingFiles, withRemark } from '../session/memory';
import { readSession, updateSession } from '../session/store';
import { oneLine } from '../text/clip';
import { someOf, unique } from '../text/lists';
import { checkoutIdOf } from '../workspace/checkouts';
import { messageOf, unlessFailing } from '../workspace/errors';
import { maskStored } from '../workspace/known-secrets';
import { looker, readContent } from '../workspace/snapshots/disk';
import { hunksBetween, overlap } from '../workspace/snapshots/hunks';
import { isBinary, linesOf } from '../workspace/snapshots/line-counts';
import { covers, type Entry } from '../workspace/snapshots/manifest';
import { readObject } from '../workspace/snapshots/objects';
import { MEGABYTE, storeOf } from '../workspace/snapshots/reference';
import { currentBranch } from '../workspace/snapshots/reflog';
import { sidesOf } from './changes';
import type { Checkout } from './checkout';
import { readTurn } from './turn-store';
import { manifestIfKept } from './watch/timeline';

const QUOTED_LENGTH = 120;
const NAMED_HUNKS = 10;
/** The prompt waits for the comparison. */
const COMPARED = { turns: 10, files: 10, bytes: MEGABYTE };

/** A file around one turn, at the end of the latest turn, and now. */
type Versions = Record<'before' | 'after' | 'last' | 'now', string[]>;

/** Call it just before a prompt's context is made. Never rejects. */
export async function noteReverts(checkout: Checkout, sessionId: string): Promise<void> {
  const { store } = checkout;
  try {
    const parts = await revertedParts(checkout, sessionId);
    if (parts.length === 0) return;
    const remark = `The user reverted part of this session's changes to ${parts.join('; and to ')}. Do not make those changes again unless asked.`;
    await updateSession(store, sessionId, (session) => withRemark(session, remark));
  } catch (error) {
    store.warn(`The agent is not told of what you reverted: ${messageOf(error)}`);
  }
}

/** Whether `noteReverts` would have to read the session's snapshots. */
export const mayHaveReverts = (checkout: Checkout, sessionId: string): boolean =>
  writtenSince(checkout, sessionId) !== null;

/** The session's files that were written after its latest turn. Null if there are none. */
function writtenSince({ store, folder }: Checkout, sessionId: string) {
  const { records } = readSession(store, sessionId);
  const changesOf = (id: string | null = null) => (id === null ? null : readTurn(store, { sessionId, id })?.changes);
  const authors = records.filter((record) => standingFiles(record).length > 0).slice(-COMPARED.turns);
  const latest = authors.length > 0 && changesOf(records.findLast(({ threadId }) => threadId)?.turnId);
  if (!latest || latest.checkout !== checkoutIdOf(folder)) return null;
  const since = Number.parseInt(latest.after, 10);
  const touched = unique(authors.flatMap(standingFiles)).filter((path) => writtenAt(join(folder, path)) >= since);
  return touched.length > 0 ? { touched, authors, latest, changesOf } : null;
}

async function revertedParts(checkout: Checkout, sessionId: string): Promise<string[]> {
  const written = writtenSince(checkout, sessionId);
  if (!written) return [];
  const { touched, authors, latest, changesOf } = written;
  const { folder } = checkout;
  const copies = storeOf(checkout);
  const [last, look] = [manifestIfKept(copies, latest.after), looker(folder)];
  const kept = (entry: Entry | undefined): Buffer | null =>
    entry ? (entry.hash && entry.size <= COMPARED.bytes ? readObject(copies, entry.hash) : null) : Buffer.alloc(0);
  function onDisk(path: string): Buffer | null {
    const stats = look(path);
    if (!stats) return Buffer.alloc(0);
    return stats.isFile() && stats.size <= COMPARED.bytes ? readContent(join(folder, path), stats) : null;
  }
  const partOf = (path: string): string[] => {
    const [old, now] = [last && covers(last, path) ? kept(last.files.get(path)) : null, onDisk(path)];
    if (!old || !now || old.equals(now) || [old, now].some(isBinary)) return [];
    const reverts = authors.flatMap((record) => {
      const changes = standingFiles(record).includes(path) && changesOf(record.turnId);
      const file = changes && changes.checkout === latest.checkout && changes.files.find((each) => each.path === path);
      if (!file) return [];
      const manifests = Object.values(sidesOf(changes, file)).map((snapshot) => manifestIfKept(copies, snapshot));
      const [before, after] = manifests.map((manifest) => manifest && kept(manifest.files.get(path)));
      if (!before || !after || [before, after].some(isBinary)) return [];
      const versions = { before: linesOf(before), after: linesOf(after), last: linesOf(old), now: linesOf(now) };
      return revertsIn(versions, checkout.stateFolder);
    });
    return reverts.length > 0 ? [`${oneLine(path)}: ${someOf(unique(reverts), NAMED_HUNKS)}`] : [];
  };
  const parts = touched.slice(0, COMPARED.files).flatMap(partOf);
  // On another branch the changes are only out of sight.
  return parts.length > 0 && (await currentBranch(checkout)) === (latest.branch ?? null) ? parts : [];
}

/** A file that is gone went no later than its folder last changed. */
function writtenAt(path: string): number {
  const stats = unlessFailing(() => lstatSync(path, { throwIfNoEntry: false }));
  return stats?.ctimeMs ?? (dirname(path) === path ? 0 : writtenAt(dirname(path)));
}

function revertsIn({ before, after, last, now }: Versions, stateFolder: string): string[] {
  const [own, left] = [hunksBetween(before, after), hunksBetween(before, now)];
  const quote = (lines: string[]): string =>
    `“${oneLine(maskStored(stateFolder, Buffer.from(lines.join(''), 'latin1').toString()), QUOTED_LENGTH)}”`;
  return hunksBetween(before, last)
    .filter((hunk) => own.some((each) => overlap(hunk, each)) && !left.some((each) => overlap(hunk, each)))
    .map(({ start, end, lines }) => {
      const above = left.filter((each) => each.end <= start);
      const line = above.reduce((sum, each) => sum + each.lines.length - (each.end - each.start), start + 1);
      const parts = [
        lines.length > 0 && `${quote(lines)} is gone`,
        end > start && `${quote(before.slice(start, end))} is back`,
      ];
      return `at line ${line} ${parts.filter(Boolean).join(' and ')}`;
    });
}
