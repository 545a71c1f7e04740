// While the view or its session is hidden, a turn that ends or needs the user gives a badge and one notification.

import * as vscode from 'vscode';
import { AGENT_NAMES } from '../../agents/installed';
import { oneLine } from '../../text/clip';
import { plural } from '../../text/numbers';
import { STATE_WORDS } from '../../text/verdict';
import type { Phase, Turn } from '../../turn/turn';
import { logError } from '../log';

export interface Attention {
  /** `hiddenTitle` is that of the turn's session, unless the view is on it. `show` leads there. */
  onNews(turn: Turn, session: { hiddenTitle: string | null; show(): Promise<void> }): void;
  onShown(sessionId: string): void;
}

function newsOf({ phase, agent, error, checks }: Turn): string | undefined {
  const name = agent ? AGENT_NAMES[agent] : 'The agent';
  const verdict = checks && STATE_WORDS[checks.state];
  const news: Partial<Record<Phase, string>> = {
    asking: 'PromptPilot has a question about your prompt.',
    review: 'A prompt is waiting for your review.',
    answered: 'The small model has answered.',
    waiting: `${name} is waiting for you.`,
    finished: `${name} has finished${verdict ? `: ${verdict}` : ''}.`,
    failed: `${name} has failed.`,
    unsent: error === null ? undefined : 'A prompt could not be sent.',
  };
  return news[phase];
}

export function attention(viewOf: () => vscode.WebviewView | undefined): Attention {
  /** The turns that the user has not seen, each with what was last announced. */
  const unseen = new Map<string, Pick<Turn, 'phase' | 'sessionId'>>();

  function showBadge(): void {
    const view = viewOf();
    if (view)
      view.badge = { value: unseen.size, tooltip: unseen.size > 0 ? `${plural(unseen.size, 'turn')} to look at` : '' };
  }

  return {
    onNews(turn, { hiddenTitle, show }) {
      const { id, sessionId, phase, source } = turn;
      const news = newsOf(turn);
      if (!news || (viewOf()?.visible && hiddenTitle === null) || unseen.get(id)?.phase === phase) return;
      unseen.set(id, { phase, sessionId });
      showBadge();
      // Whoever typed it in the terminal is looking at the terminal.
      if (source === 'terminal' && phase === 'finished') return;
      // A notification turns text in square brackets into links, which can run commands.
      const session = hiddenTitle === null ? '' : `“${oneLine(hiddenTitle.replace(/[[\]]/g, ' '), 50)}”: `;
      vscode.window
        .showInformationMessage(session + news, 'Show')
        .then((choice) => choice && show())
        .then(undefined, logError);
    },

    onShown(shownId) {
      if (!viewOf()?.visible || unseen.size === 0) return;
      for (const [id, { sessionId }] of unseen) if (sessionId === shownId) unseen.delete(id);
      showBadge();
    },
  };
}
