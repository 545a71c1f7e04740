// While the view is hidden, a turn that ends or needs the user gives a badge and one notification.
import * as vscode from 'vscode';
import { AGENT_NAMES } from '../../agents/installed';
import { plural } from '../../text/numbers';
import type { Phase, Turn } from '../../turn/turn';
import { logError } from '../log';

export interface Attention {
  onNews(turn: Turn): void;
  onVisibility(): void;
}

function newsOf({ phase, agent, error }: Turn): string | undefined {
  const name = agent ? AGENT_NAMES[agent] : 'The agent';
  const news: Partial<Record<Phase, string>> = {
    asking: 'PromptPilot has a question about your prompt.',
    review: 'A prompt is waiting for your review.',
    answered: 'The small model has answered.',
    waiting: `${name} is waiting for you.`,
    finished: `${name} has finished.`,
    failed: `${name} has failed.`,
    unsent: error === null ? undefined : 'A prompt could not be sent.',
  };
  return news[phase];
}

export function attention(viewOf: () => vscode.WebviewView | undefined, reveal: () => Promise<void>): Attention {
  /** The turns that the user has not seen, each with what was last announced. */
  const unseen = new Map<string, Phase>();

  function showBadge(): void {
    const view = viewOf();
    if (view)
      view.badge = { value: unseen.size, tooltip: unseen.size > 0 ? `${plural(unseen.size, 'turn')} to look at` : '' };
  }

  return {
    onNews(turn) {
      const { id, phase, source } = turn;
      const news = newsOf(turn);
      if (!news || viewOf()?.visible || unseen.get(id) === phase) return;
      unseen.set(id, phase);
      showBadge();
      // Whoever typed it in the terminal is looking at the terminal.
      if (source === 'terminal' && phase === 'finished') return;
      // The prompt is left out, because a notification turns text into links that can run commands.
      vscode.window.showInformationMessage(news, 'Show').then((choice) => choice && reveal(), logError);
    },

    onVisibility() {
      if (!viewOf()?.visible || unseen.size === 0) return;
      unseen.clear();
      showBadge();
    },
  };
}
