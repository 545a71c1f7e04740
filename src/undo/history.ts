// The undos of a project that can still be redone, and what turns and memory say of them.
import * as z from 'zod';
import { withUndoneAsNow } from '../session/handoff/undone';
import { withRemark, withUndone } from '../session/memory';
import type { Session } from '../session/session';
import { readSession, type Store, writeSession } from '../session/store';
import { oneLine } from '../text/clip';
import { someOf, unique } from '../text/lists';
import { ownFiles, Snapshot } from '../turn/changes';
import type { Turn } from '../turn/turn';
import { readTurn, writeTurn } from '../turn/turn-store';
import { STORE_FORMAT } from '../workspace/format';
import { redactSecrets } from '../workspace/secrets';
import type { Step } from '../workspace/snapshots/plan-restore';
import { WentBack } from './going-back';

/** Some files of one turn. */
const Part = z.object({ sessionId: z.string(), id: z.string(), paths: z.array(z.string()) });
export type Part = z.infer<typeof Part>;

const Undo = z.object({
  at: z.number(),
  /** Its files just before the undo, and after it. */
  before: Snapshot,
  after: Snapshot,
  parts: z.array(Part),
  /** The ids of the checkout that it changed and of the one that it was asked for in, and the former's branch. */
  checkout: z.string().optional(),
  askedIn: z.string().optional(),
  branch: z.string().optional(),
  wentBack: WentBack.optional(),
  isAside: z.boolean().optional(),
  /** Set while files are being written, in either direction. It is still set after a crash. */
  isPartway: z.boolean(),
});
export type Undo = z.infer<typeof Undo>;

/** Oldest first. `redos` are those that were forced over later edits, which the next undo brings back. */
const Undos = z.object({ undos: z.array(Undo), redos: z.array(Undo).default([]) });
type Undos = z.infer<typeof Undos>;
const History = Undos.extend({ v: z.literal(STORE_FORMAT) });
const HISTORY = 'undo.json';
const KEPT_UNDOS = 200;
const QUOTED_PROMPT_LENGTH = 80;
const TOLD_FILES = 20;

export function readUndos(store: Store): Undos {
  return store.read(HISTORY, History) ?? { undos: [], redos: [] };
}

/** Only inside `store.locked`. Adds or replaces these. One with nothing left to reverse is dropped. */
export function writeUndos(store: Store, changed: Partial<Undos>): Promise<void> {
  const stored = readUndos(store);
  const merged = (name: keyof Undos, news = changed[name] ?? []): Undo[] =>
    [...stored[name].filter(({ before }) => !news.some((undo) => undo.before === before)), ...news]
      .filter(({ parts, wentBack }) => parts.length > 0 || wentBack)
      .sort((first, second) => first.at - second.at)
      .slice(-KEPT_UNDOS);
  const history: z.infer<typeof History> = { v: STORE_FORMAT, undos: merged('undos'), redos: merged('redos') };
  return store.write(HISTORY, history);
}

export function reversing({ before, after, parts }: Undo, isWanted: (path: string) => boolean = () => true): Step {
  return { from: after, to: before, paths: pathsIn(parts).filter(isWanted) };
}

export const pathsIn = (parts: Part[]): string[] => unique(parts.flatMap(({ paths }) => paths));

export function narrowed(parts: Part[], isKept: (path: string) => boolean): Part[] {
  return parts.map((part) => ({ ...part, paths: part.paths.filter(isKept) })).filter(({ paths }) => paths.length > 0);
}

/** Records on the turns, and in their sessions' memory, that files were undone or redone. Each thread hears of it once. */
export function markTurns(store: Store, parts: Part[], direction: 'undo' | 'redo'): Promise<void> {
  return store.locked(async () => {
    const [sessions, turns] = [new Map<string, Session>(), new Map<string, Turn>()];
    for (const part of parts) {
      const turn = turns.get(part.id) ?? readTurn(store, part);
      if (!turn) continue;
      const undone = new Set(turn.undone);
      const news = part.paths.filter((path) => undone.has(path) === (direction === 'redo'));
      if (news.length === 0) continue;
      for (const path of news) undone[direction === 'undo' ? 'add' : 'delete'](path);

      const own = ownFiles(turn.changes);
      const isWhole = own.length > 0 && own.every((path) => undone.has(path));
      const before = sessions.get(part.sessionId) ?? readSession(store, part.sessionId);
      const session = withUndoneAsNow(withUndone(before, turn.id, undone, isWhole), turn.id);
      sessions.set(part.sessionId, withRemark(session, remarkOn(turn, news, direction)));
      turns.set(turn.id, { ...turn, undone: [...undone] });
    }
    for (const session of sessions.values()) await writeSession(store, session);
    for (const turn of turns.values()) await writeTurn(store, turn);
  });
}

function remarkOn(turn: Turn, paths: string[], direction: 'undo' | 'redo'): string {
  const prompt = oneLine(redactSecrets(turn.prompt.slice(0, 10 * QUOTED_PROMPT_LENGTH)), QUOTED_PROMPT_LENGTH);
  const changes = `the changes that the turn "${prompt}" made to ${oneLine(someOf(paths, TOLD_FILES))}`;
  return direction === 'undo'
    ? `The user undid ${changes}. That work is gone: read the files again before you rely on them.`
    : `The user brought back ${changes}, which had been undone.`;
}
