// What a reload, or a crash, leaves half done.
import type { Disposable } from 'vscode';
import { isRunning } from '../../workspace/processes';
import { logError } from '../log';
import { problem } from '../problems';
import type { AgentRuns } from './agent-runs';
import type { Phase } from './cards';
import type { ChatHistory, TurnEntry } from './history';

const NEEDS_A_HOST: Phase[] = ['routing', 'queued', 'running', 'waiting', 'verifying'];
const RECHECK_MS = 2000;

/** A card whose host is still alive belongs to another window, or to one that is still closing, so it is watched. */
export function recoverTurns(history: ChatHistory, runs: AgentRuns): Disposable {
  let terminalToAdopt = history.turns().findLast(({ terminal }) => terminal)?.card.id;

  function check(isGone: (owner: number) => boolean): void {
    for (const entry of history.turns()) {
      const holdsTerminal = entry.card.id === terminalToAdopt;
      if (!(needsHost(entry) || holdsTerminal) || !isGone(entry.owner)) continue;
      if (holdsTerminal) terminalToAdopt = undefined;
      if (needsHost(entry)) recover(entry);
      else if (entry.terminal && !runs.hasTerminal) runs.adopt(entry.terminal).catch(logError);
    }
  }

  function recover({ card, turn, terminal, sentBack }: TurnEntry): void {
    if (turn && terminal && !runs.hasTerminal) {
      history.updateTurn(card.id, { phase: 'running' });
      void runs.resume(turn, terminal, sentBack ?? false);
    } else if (turn || card.fromTerminal) {
      const message = 'The window closed during this turn, and how it ended is unknown.';
      history.updateTurn(
        card.id,
        { phase: 'interrupted', problems: [problem(message, 'showTerminal')] },
        { plan: undefined },
      );
    } else {
      history.updateTurn(card.id, {
        phase: 'unsent',
        problems: [problem('The window closed before this prompt was sent.', 'retry')],
      });
    }
  }

  // Nothing is ours yet, so our own id is that of an earlier process.
  check((owner) => owner === process.pid || !isRunning(owner));
  const timer = setInterval(() => check((owner) => !isRunning(owner)), RECHECK_MS);
  return { dispose: () => clearInterval(timer) };
}

function needsHost({ card }: TurnEntry): boolean {
  return NEEDS_A_HOST.includes(card.phase);
}
