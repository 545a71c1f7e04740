// Which undos a redo is about.
import type { Checkout } from '../turn/checkout';
import type { Turn } from '../turn/turn';
import { MAIN_CHECKOUT } from '../workspace/checkouts';
import { snapshotState } from '../workspace/snapshots/read';
import { pathsIn, readUndos, reversing, type Undo } from './history';
import { type Move, NothingToMove, only } from './move';
import { among, changedBranch, changedCheckout, latestTurn, newestFirst } from './turns';

export interface RedoRequest {
  turnId?: string;
  undoneAt?: number;
  /** Files or folders. By default, all that was undone. */
  paths?: string[];
}

/** The latest undo, or every one that took part of this turn, or the one made at this time. */
export function chooseRedo(checkout: Checkout, { turnId, undoneAt, paths }: RedoRequest = {}): Move {
  const { checkoutId } = checkout.store;
  const hasPaths = ({ parts }: Undo): boolean => !paths || among(pathsIn(parts), paths).length > 0;
  const all = readUndos(checkout.store).undos.filter(hasPaths).toReversed();
  const here = all.filter((undo) => [undo.checkout ?? MAIN_CHECKOUT, undo.askedIn].includes(checkoutId));
  const isNamed = ({ at, parts, wentBack }: Undo): boolean =>
    at === undoneAt || [...parts.map(({ id }) => id), ...(wentBack?.turnIds ?? [])].some((id) => id === turnId);
  const undos =
    turnId || undoneAt ? all.filter(isNamed) : [...here.filter(({ isPartway }) => isPartway), ...here].slice(0, 1);
  const sentBack = (paths || turnId) && beforeSendBack(checkout, turnId, paths, undos[0]?.at ?? 0);
  if (sentBack) return sentBack;

  const [latest] = undos;
  if (!latest) throw new NothingToMove(`There is no undo ${paths ? `of ${paths.join(', ')} ` : ''}to redo.`);
  if (undos.some(({ before, after }) => snapshotState(checkout, [before, after]) !== 'kept')) {
    throw new NothingToMove('That undo cannot be redone: its snapshot has expired.');
  }
  const move: Move = {
    direction: 'redo',
    checkout: latest.checkout ?? MAIN_CHECKOUT,
    branch: latest.branch,
    parts: undos.flatMap(({ parts }) => parts),
    steps: undos.map((undo) => reversing(undo)),
    undos,
    isAside: undos.every(({ isAside }) => isAside),
    goingBack: paths ? undefined : undos.find(({ wentBack }) => wentBack)?.wentBack,
  };
  return only(move, (path) => among([path], paths).length > 0);
}

/** What an agent took back when it was sent back counts as an undo, unless the user has made one since. */
function beforeSendBack(
  checkout: Checkout,
  turnId: string | undefined,
  paths: string[] | undefined,
  since: number,
): Move | null {
  const pathsOf = (turn: Turn): string[] => among(turn.changes?.sentBack?.paths ?? [], paths);
  const refs = newestFirst(checkout).filter(({ id }) => !turnId || id === turnId);
  const turn =
    turnId && since > 0 ? null : latestTurn(checkout, refs, turnId !== undefined, (each) => pathsOf(each).length > 0);
  const sentBack = turn?.changes?.sentBack;
  if (
    !turn ||
    !sentBack ||
    turn.createdAt < since ||
    snapshotState(checkout, [sentBack.before, sentBack.after]) !== 'kept'
  )
    return null;
  return {
    direction: 'redo',
    checkout: changedCheckout(checkout, turn),
    branch: changedBranch(checkout, turn),
    parts: [{ sessionId: turn.sessionId, id: turn.id, paths: pathsOf(turn) }],
    steps: [{ from: sentBack.after, to: sentBack.before, paths: pathsOf(turn) }],
    undos: [],
    isAside: true,
  };
}
