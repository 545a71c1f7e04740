// Whose change it is. A step that names a file owns what changed in it meanwhile, and any other command probably does.
import { type Edit, type GitMove, withoutMove } from '../workspace/snapshots/git-moves';
import { isSame } from '../workspace/snapshots/manifest';
import { DamagedCopy } from '../workspace/snapshots/objects';
import { type CheckoutFolders, storeOf } from '../workspace/snapshots/reference';
import type { Author } from './changes';
import { withoutDiff } from './watch/reverse-diff';
import type { Change, Sight } from './watch/timeline';
import type { Period, Writer } from './watch/writers';

export interface Evidence {
  checkout: CheckoutFolders;
  writers: Writer[];
  /** By snapshot. The one at the turn's end has the empty name. */
  sights: Map<string, Sight>;
  /** Files that were not seen at the turn's start, so that their change may hold an earlier one of the user's. */
  guessed: Set<string>;
  /** Newest first. */
  moves: GitMove[];
  stashes: GitMove['blobs'][];
}

interface Verdict {
  by: Author;
  /** The command that probably made it. */
  during?: string;
  /** It is not called the turn's, though one of the turn's steps may have had a part in it. */
  isUnclear?: boolean;
}

export type JudgedEdit = Edit & Verdict;

/** A step that could have written one file during one change. */
interface Suspect extends Period {
  writer: Writer;
  namesIt: boolean;
  /** It cannot have written before this. */
  earliest: number;
  /** The file was copied just before it and just after it, and the change lies between. */
  holdsIt: boolean;
}

/** The times of a step's end and of a file come from different clocks. */
const SLACK_MS = 100;
/** The kernel dates files by a coarse clock. */
const FILE_CLOCK_TICK_MS = 20;

/** Splits a file's changes by author, oldest first. `deletedAt` is the time of its deletion, if its folder tells it. */
export async function authorsOf(
  path: string,
  changes: Change[],
  deletedAt: number | null,
  evidence: Evidence,
): Promise<JudgedEdit[]> {
  // Of the writes just before a step's row, only the last can be the step's.
  const narrowed = (writer: Writer): Writer => {
    const last = changes.findLast(({ after }) => after && after.ctimeMs <= writer.to)?.after?.ctimeMs ?? 0;
    const earliest = Math.min(writer.from, last);
    return earliest > writer.earliest ? { ...writer, earliest } : writer;
  };
  const writers = evidence.writers.filter((writer) => writer.isOpen || names(writer, path)).map(narrowed);
  const judgeAll = async (explained: Set<Writer>): Promise<JudgedEdit[]> => {
    const found = new Set<Writer>();
    const edits: JudgedEdit[] = [];
    for (const change of changes) {
      edits.push(
        ...(await judge(
          path,
          change,
          change === changes.at(-1) ? deletedAt : null,
          { writers, found, explained },
          evidence,
        )),
      );
    }
    return edits;
  };
  const explained = new Set<Writer>();
  const edits = await judgeAll(explained);
  // A step whose diff is found in a later change did not make an earlier one.
  return changes.length > 1 && explained.size > 0 ? judgeAll(explained) : edits;
}

/** A writer whose diff is found in the change joins `found`, which no later change suspects, and `explained`. */
async function judge(
  path: string,
  change: Change,
  deletedAt: number | null,
  { writers, found, explained }: { writers: Writer[]; found: Set<Writer>; explained: Set<Writer> },
  evidence: Evidence,
): Promise<JudgedEdit[]> {
  const time = change.after ? change.after.ctimeMs : deletedAt;
  // A file keeps its time when its folder is moved.
  let writtenAt = time !== null && time >= change.from - FILE_CLOCK_TICK_MS ? time : null;
  const hadBegun = ({ holdsIt, earliest }: Suspect): boolean => holdsIt || earliest <= (writtenAt ?? earliest);
  let suspects: Suspect[] = [];
  for (const writer of writers) {
    const suspect = !found.has(writer) && suspectOf(path, change, writer, evidence.sights);
    if (suspect && hadBegun(suspect)) suspects.push(suspect);
  }
  let rest: Edit = change;
  const known: JudgedEdit[] = [];
  const isExplained = (): boolean => isSame(rest.before, rest.after);

  async function takeOut(by: Author, without: () => Edit | null | Promise<Edit | null>): Promise<boolean> {
    const left = isExplained() ? null : await unlessDamaged(without);
    if (!left) return false;
    // Git's part may lie at the start, where the turn went on to edit the lines that git brought.
    known.unshift(
      isSame(left.after, rest.after) ? { ...rest, after: left.before, by } : { ...rest, before: left.after, by },
    );
    rest = left;
    return true;
  }

  const withDiffs = suspects.filter(({ writer }) => writer.diffs.has(path));
  for (const suspect of withDiffs.sort((one, other) => other.to - one.to)) {
    const { diffs, by } = suspect.writer;
    const diff = diffs.get(path);
    const wasFound =
      diff && (await takeOut(by, () => withoutDiff(storeOf(evidence.checkout), rest, diff, suspect.holdsIt)));
    if (!wasFound) continue;
    found.add(suspect.writer);
    explained.add(suspect.writer);
    // The time of the last write says nothing of earlier ones.
    if (lastWriters([suspect], writtenAt).length > 0) writtenAt = null;
  }
  suspects = suspects.filter(({ writer }) => !explained.has(writer));
  const stashes = suspects.some(({ writer }) => writer.runsGit) ? evidence.stashes : [];
  const moves = evidence.moves.filter((move) => overlaps(move, change));
  for (const move of [...stashes.map((blobs) => ({ repository: '', blobs })), ...moves]) {
    if (await takeOut('git', () => withoutMove(evidence.checkout, path, rest, move))) writtenAt = null;
  }
  // No copy parts a step's write from what somebody else wrote there earlier in the turn.
  const isUncopied =
    evidence.guessed.has(path) || (Boolean(change.before && change.after) && change.to === evidence.sights.get('')?.at);
  return isExplained() ? known : [{ ...rest, ...verdictOn(suspects, writtenAt, isUncopied) }, ...known];
}

/** Beside a program that can write anything, a folder's name does not say who wrote a file in it. */
function names({ paths, isOpen }: Writer, path: string): boolean {
  return paths.some((named) => named === path || (!isOpen && path.startsWith(`${named}/`)));
}

/** This runs for each file and each command of a turn, so it makes nothing that it does not return. */
function suspectOf(path: string, change: Change, writer: Writer, sights: Evidence['sights']): Suspect | null {
  let from: number | undefined;
  let to: number | undefined;
  for (const { when, named, whole } of writer.looks) {
    if (when === 'before') from = timeSeen(path, whole, sights) ?? timeSeen(path, named, sights) ?? from;
    if (when === 'after') to ??= timeSeen(path, named, sights) ?? timeSeen(path, whole, sights);
  }
  const earliest = from ?? writer.earliest;
  if (earliest >= change.to || (to ?? writer.to + SLACK_MS) <= change.from) return null;
  return {
    writer,
    namesIt: names(writer, path),
    holdsIt: from !== undefined && to !== undefined && from <= change.from && change.to <= to,
    earliest: earliest - FILE_CLOCK_TICK_MS,
    from: from ?? writer.from,
    to: to ?? writer.to,
  };
}

function timeSeen(path: string, snapshot: string | null | undefined, sights: Evidence['sights']): number | undefined {
  const sight = snapshot ? sights.get(snapshot) : undefined;
  return sight?.files.has(path) ? sight.at : undefined;
}

function verdictOn(suspects: Suspect[], writtenAt: number | null, isUncopied: boolean): Verdict {
  const isOwn = ({ writer }: Suspect): boolean => writer.by === 'turn';
  const last = lastWriters(suspects, writtenAt);
  const naming = suspects.filter(({ namesIt }) => namesIt);
  const [own, foreign] = [naming.findLast(isOwn), naming.find((suspect) => !isOwn(suspect))];
  const command = last.filter(({ writer }) => writer.isOpen).sort((one, other) => lengthOf(one) - lengthOf(other))[0];
  if (own) {
    const isLast = last.some((suspect) => suspect.namesIt && isOwn(suspect));
    if (isLast && !foreign && (!isUncopied || own.writer.looks.length > 0)) return { by: 'turn' };
    return { by: 'turn', during: (command && isOwn(command) ? command : own).writer.label };
  }

  // Of two commands that ran at once the shorter is the likelier, as when another agent runs its whole test suite.
  const author = last.find(({ namesIt }) => namesIt) ?? command;
  if (author && isOwn(author)) return { by: 'turn', during: author.writer.label };
  const isUnclear = suspects.some(isOwn) && !(author?.namesIt && author.holdsIt);
  return { by: author?.writer.by ?? 'other', ...(isUnclear && { isUnclear }) };
}

/** Those that were running at the file's last write, or else those that nearly were. */
function lastWriters(suspects: Suspect[], at: number | null): Suspect[] {
  if (at === null) return suspects;
  const running = suspects.filter(({ holdsIt, from, to }) => holdsIt || (at >= from - FILE_CLOCK_TICK_MS && at <= to));
  return running.length > 0 ? running : suspects.filter(({ earliest, to }) => at >= earliest && at <= to + SLACK_MS);
}

const overlaps = (one: Period, other: Period): boolean => one.from < other.to && other.from < one.to;
const lengthOf = ({ from, to }: Period): number => to - from;

async function unlessDamaged<Result>(read: () => Result | Promise<Result>): Promise<Result | null> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof DamagedCopy) return null;
    throw error;
  }
}
