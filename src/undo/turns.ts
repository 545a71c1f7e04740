// Finding the turn that an undo or a redo is about.
import { isSessionId, SESSIONS } from '../session/layout';
import { afterMerges, worktreeOf } from '../session/worktrees';
import type { Checkout } from '../turn/checkout';
import type { Turn, TurnRef } from '../turn/turn';
import { entryIds, readTurn } from '../turn/turn-store';
import { checkoutAt, MAIN_CHECKOUT } from '../workspace/checkouts';
import { presentPath } from '../workspace/project-state';
import { isWithin } from '../workspace/snapshots/manifest';
import { NothingToMove } from './move';

export function newestFirst({ store }: Checkout, sessionId?: string): TurnRef[] {
  return (sessionId ? [sessionId] : store.list(SESSIONS).filter(isSessionId))
    .flatMap((each) => entryIds(store, each).map((id) => ({ sessionId: each, id })))
    .sort((first, second) => (first.id < second.id ? 1 : -1));
}

export function namedTurn({ store }: Checkout, refs: TurnRef[], start: string): Turn {
  const [ref, another] = refs.filter(({ id }) => id.startsWith(start));
  if (another) throw new NothingToMove(`More than one turn begins with "${start}".`);
  const turn = ref && readTurn(store, ref);
  if (!turn) throw new NothingToMove(`There is no turn "${start}".`);
  return turn;
}

/** Unless `isAnywhere`, only a turn of this checkout. */
export function latestTurn(
  checkout: Checkout,
  refs: TurnRef[],
  isAnywhere: boolean,
  isWanted: (turn: Turn) => boolean,
): Turn | null {
  for (const ref of refs) {
    const turn = readTurn(checkout.store, ref);
    if (turn && isWanted(turn) && (isAnywhere || belongsHere(checkout, turn))) return turn;
  }
  return null;
}

/** A worktree that an agent makes for itself is part of the main checkout's work. A session's own is not. */
function belongsHere(checkout: Checkout, turn: Turn): boolean {
  const { store } = checkout;
  if ([changedCheckout(checkout, turn), startingCheckout(checkout, turn)].includes(store.checkoutId)) return true;
  return store.checkoutId === MAIN_CHECKOUT && worktreeOf(store, turn.sessionId) === null;
}

/** The id of the checkout that the turn's changes are in now. */
export function changedCheckout(checkout: Checkout, turn: Turn): string {
  return afterMerges(checkout.store, turn.changes?.checkout ?? startingCheckout(checkout, turn));
}

/** The branch that they belong to. A merge has taken them off that of their worktree. */
export function changedBranch({ store }: Checkout, { changes }: Turn): string | undefined {
  const id = changes?.checkout ?? MAIN_CHECKOUT;
  return afterMerges(store, id) === id ? changes?.branch : undefined;
}

/** The folder itself stands for a checkout that is gone, so that no other is taken for it. */
function startingCheckout({ folder, stateFolder }: Checkout, { run }: Turn): string {
  if (!run) return MAIN_CHECKOUT;
  return checkoutAt(folder, presentPath(stateFolder, run.cwd))?.id ?? run.cwd;
}

/** Those of `paths` that the user named, or that lie in a folder which they named. */
export function among(paths: string[], chosen: string[] | undefined): string[] {
  const named = new Set(chosen);
  return chosen ? paths.filter((path) => isWithin(named, path)) : paths;
}
