import type { TurnCard } from '../../../src/extension/chat/cards';
import type { Route } from '../../../src/routing/spec';
import { oneLine } from '../../../src/text/clip';
import { STATE_WORDS } from '../../../src/text/verdict';

export const ROUTES: Record<Route, { word: string; icon: string }> = {
  act: { word: 'Act', icon: 'zap' },
  passthrough: { word: 'Passthrough', icon: 'arrow-right' },
  clarify: { word: 'Clarify', icon: 'question' },
  answer: { word: 'Answer', icon: 'comment' },
};

export function phaseText({ phase, agentName, activity, request, checks, checking }: TurnCard): string {
  const agent = agentName ?? 'The agent';
  const verdict = checks && STATE_WORDS[checks.state];
  return {
    routing: 'Routing…',
    asking: 'Waiting for your answer',
    review: 'Waiting for your review',
    steering: "Goes in at the agent's next step",
    queued: 'Queued until the current turn ends',
    held: 'Held, as the turn before it did not finish',
    starting: `Sending to ${agentName ?? 'the agent'}…`,
    running: activity?.retry ? `${agent} is retrying…` : `${agent} is working…`,
    waiting: `${agent} is waiting for ${(request ?? activity?.waiting)?.kind === 'approval' ? 'approval' : 'you'}`,
    verifying: `Running ${checking ? oneLine(checking, 60) : 'the checks'}…`,
    answered: 'Answered by the small model',
    finished: `${agent} finished${verdict ? ` · ${verdict}` : ''}`,
    failed: `${agent} failed`,
    interrupted: `${agent} was interrupted`,
    unsent: 'Not sent',
  }[phase];
}

/** Its agent runs in a terminal of ours, so the card can show it, stop it and write to it. */
export const isOurs = ({ source }: TurnCard): boolean => source === 'editor' || source === 'terminal';

export const isWorking = ({ phase }: TurnCard): boolean => ['running', 'waiting', 'verifying'].includes(phase);
