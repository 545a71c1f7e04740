// Puts what the terminal reports about a running turn on its card. Only what recovery or other windows need is stored.
import type { Activity } from '../../agents/activity';
import type { Delivery } from '../../agents/terminal/agent-terminal';
import type { TerminalHandle } from '../../agents/terminal/handle';
import { unique } from '../../text/lists';
import { addSteering } from '../../turn/life/feed';
import { isRunning, type Turn, type TurnRef } from '../../turn/turn';
import { updateTurn } from '../../turn/turn-store';
import { ownerOf } from '../../workspace/owner';
import { logError } from '../log';
import { checkoutOf, type EditorFolder } from './editor-folder';

interface TurnObserver {
  onLaunched(terminal: TerminalHandle, pid?: number): void;
  onDelivery(route: Delivery): void;
  onActivity(activity: Activity): void;
}

export function turnObserver(
  editorFolder: EditorFolder,
  ref: TurnRef,
  onNeedsUser: (turn: Turn) => void,
): TurnObserver {
  const steered = new Set<string>();
  let wasWaiting: boolean | undefined;

  function change(to: (turn: Turn) => Partial<Turn> | null, then?: (turn: Turn) => void): void {
    updateTurn(editorFolder.store, ref, (turn) => (isRunning(turn) ? to(turn) : null)).then(
      (turn) => turn && then?.(turn),
      logError,
    );
  }

  return {
    onLaunched(terminal, pid) {
      const { agent, channel } = terminal;
      if (agent === 'codex' && channel && 'problem' in channel) {
        const note = `Codex could not be put in Plan mode, so it runs read-only. ${channel.problem}`;
        change(({ wants, notes }) => (wants.mode === 'plan' ? { notes: unique([...notes, note]) } : null));
      }
      change(({ run }) => ({ run: run && { ...run, terminal, agentProcess: pid ? ownerOf(pid) : run.agentProcess } }));
    },

    onDelivery({ how, reason }) {
      if (how === 'restart' && reason)
        change(({ notes }) => ({ notes: [...notes, `The agent was restarted. ${reason}`] }));
    },

    onActivity(activity) {
      editorFolder.history.showActivity(ref.id, activity);
      for (const text of activity.steering) {
        if (!steered.has(text) && steered.add(text)) addSteering(checkoutOf(editorFolder), ref, text).catch(logError);
      }
      const isWaiting = activity.waiting !== null;
      if (isWaiting !== wasWaiting)
        change(() => ({ phase: isWaiting ? 'waiting' : 'running' }), isWaiting ? onNeedsUser : undefined);
      wasWaiting = isWaiting;
    },
  };
}
