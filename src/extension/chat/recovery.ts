// What a reload, a crash or another process leaves half done.
import * as vscode from 'vscode';
import { HOUR_MS } from '../../text/time';
import { isOrphan, settleOpenTurns } from '../../turn/life/recovery';
import { hasBegun, isDecided, isRunning, type Turn } from '../../turn/turn';
import { openRefs, openTurns, updateTurn } from '../../turn/turn-store';
import { isAlive, THIS_PROCESS } from '../../workspace/owner';
import { logError } from '../log';
import type { AgentRuns } from './agent-runs';
import { checkoutOf, type EditorFolder, mayRun } from './editor-folder';

const RECHECK_MS = 1000;
const QUEUE_KEPT_MS = HOUR_MS;

/** The host of a window that reloads may outlive the start of the next one, so this looks again and again. */
export function recoverTurns(
  editorFolder: EditorFolder,
  runsOf: (sessionId: string) => AgentRuns,
): vscode.Disposable & { now(): Promise<void> } {
  const { store, history } = editorFolder;
  /** A turn that begins later belongs to another window, whose terminal this one cannot show. */
  const inherited = new Set(openRefs(store).map(({ id }) => id));
  const startedAt = Date.now();
  let checking: Promise<void> | undefined;

  const claim = (turn: Turn): Promise<Turn | null> =>
    updateTurn(store, turn, (stored) =>
      isOrphan(stored) && stored.phase === turn.phase ? { owner: THIS_PROCESS } : null,
    );

  async function takeBackTerminals(): Promise<void> {
    const orphans = openTurns(store).filter((turn) => inherited.has(turn.id) && isOrphan(turn));
    for (const turn of orphans.filter(hasBegun).filter(isRunning)) {
      const { terminal } = turn.run;
      const runs = runsOf(turn.sessionId);
      if (!terminal || turn.owner === null || runs.hasTerminal || !(await claim(turn))) continue;
      void runs.resume(turn, terminal);
      // A prompt from days ago must not start by itself.
      const isFresh = ({ updatedAt }: Turn): boolean => startedAt - updatedAt < QUEUE_KEPT_MS;
      const queue = orphans.filter(
        (each) => each.sessionId === turn.sessionId && each.phase === 'queued' && isFresh(each),
      );
      for (const queued of queue.filter(isDecided).sort((first, second) => first.createdAt - second.createdAt)) {
        if (await claim(queued)) void runs.dispatch(queued);
      }
    }
    const last = history.turns().findLast(({ run }) => run?.terminal);
    const runs = runsOf(history.sessionId);
    if (last?.run?.terminal && last.createdAt < startedAt && isOrphan(last) && !runs.hasTerminal) {
      runs.adopt(last.run.terminal).catch(logError);
    }
  }

  async function restartIfPromised(): Promise<void> {
    for (const entry of history.all()) {
      if (entry.kind !== 'notice' || !entry.restartOwner || isAlive(entry.restartOwner)) continue;
      await history.remove(entry.id);
      void vscode.commands.executeCommand('promptpilot.restartSession');
    }
  }

  async function check(): Promise<void> {
    if (!mayRun(editorFolder)) return;
    await takeBackTerminals();
    await restartIfPromised();
    if (openTurns(store).some(isOrphan)) await settleOpenTurns(checkoutOf(editorFolder));
  }

  function now(): Promise<void> {
    checking ??= check()
      .catch(logError)
      .finally(() => {
        checking = undefined;
      });
    return checking;
  }

  const timer = setInterval(now, RECHECK_MS);
  void now();
  return { now, dispose: () => clearInterval(timer) };
}
