// An undo or a redo that has been chosen and not yet carried out.
import type { Store } from '../session/store';
import { oneLine } from '../text/clip';
import type { Turn } from '../turn/turn';
import type { Refusal, Step } from '../workspace/snapshots/plan-restore';
import type { GoingBack } from './going-back';
import { narrowed, type Part, readUndos, type Undo } from './history';

export interface Move {
  direction: 'undo' | 'redo';
  /** The id of the checkout that it changes, and the branch that must be checked out there. */
  checkout: string;
  branch: string | undefined;
  /** Newest first, like `steps`. */
  parts: Part[];
  steps: Step[];
  /** The undos that it reverses, or the cut-off one that it finishes. */
  undos: Undo[];
  /** The forced redos that it reverses. */
  redos?: Undo[];
  /** Files that changed during a command which did not name them. The user has to choose them. */
  unsure?: Unsure[];
  /** Files that a later turn changed too, which stands. */
  changedLater?: string[];
  goingBack?: GoingBack;
  /** It changes files, and not what the turn counts as undone. */
  isAside?: boolean;
  /** What was left out of it. */
  refused?: Refusal[];
}

export interface Unsure {
  path: string;
  during: string;
}

/** There is nothing that can be undone or redone as asked. The message says why. */
export class NothingToMove extends Error {}

export const nameOf = ({ prompt }: Turn): string => `“${oneLine(prompt, 60)}”`;

/** The move with only these of its unsure files. The others are refused by name. */
export function withChosen(move: Move, chosen: string[]): Move {
  const wanted = new Set(chosen);
  const declined = (move.unsure ?? []).filter(({ path }) => !wanted.has(path));
  const paths = new Set(declined.map(({ path }) => path));
  const refused = declined.map(({ path, during }) => ({
    path,
    reason: `changed during “${oneLine(during, 60)}”, and may not be the turn's work`,
    isUnsure: true,
  }));
  return { ...only(move, (path) => !paths.has(path)), unsure: [], refused: [...(move.refused ?? []), ...refused] };
}

/** The same move for only these files, once the rest of it has been carried out. */
export function remainderOf(store: Store, move: Move, paths: string[]): Move {
  const chosen = new Set(paths);
  const asNow = (earlier: Undo[], stored: Undo[]): Undo[] =>
    stored.filter(({ before }) => earlier.some((each) => each.before === before));
  return {
    ...only(move, (path) => chosen.has(path)),
    undos: move.direction === 'redo' ? asNow(move.undos, readUndos(store).undos) : [],
    redos: asNow(move.redos ?? [], readUndos(store).redos),
    goingBack: undefined,
    refused: [],
  };
}

export function only(move: Move, isKept: (path: string) => boolean): Move {
  const steps = move.steps.map((step) => ({ ...step, paths: step.paths.filter(isKept) }));
  return { ...move, parts: narrowed(move.parts, isKept), steps };
}
