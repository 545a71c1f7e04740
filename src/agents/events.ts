// The one stream in which every agent tells of a turn, whether it comes from a channel, a hook, a transcript or an exit.
import { type ObservedTurn, outcomeOf } from './observed-turn';
import type { ModelRequest, Step } from './steps';
import type { AgentId, AgentOutcome } from './turn';

export interface Origin {
  agent: AgentId;
  threadId: string | null;
  /** The agent's own id for the prompt, which its hooks and its transcript share. */
  promptId: string | null;
  /** A hook and a driver can both see the same words. */
  seenBy: 'hook' | 'driver';
}

export interface Taken extends Origin {
  kind: 'taken';
  /** Null where the agent only says that it has begun. */
  prompt: string | null;
  /** False for a wake-up or another agent's message. */
  isUsers: boolean;
  at: number;
  transcript?: string | null;
  agentProcess?: string | null;
}

export interface Steered extends Origin {
  kind: 'steered';
  text: string;
  /** Tells the same words sent again from the same event seen again. */
  key: string;
}

export interface Ended extends Origin {
  kind: 'ended';
  outcome: AgentOutcome;
  /**
   * `recorded`: the agent's record is complete. `announced`: a hook was told how the turn ended, but its figures may
   * still be missing from the transcript. `cut-off`: the agent has gone on or gone away, and never said.
   */
  basis: 'recorded' | 'announced' | 'cut-off';
  at: number;
}

export type AgentEvent =
  | Taken
  | Steered
  | (Origin & { kind: 'step'; steps: Step[] })
  | (Origin & { kind: 'usage'; requests: ModelRequest[] })
  | (Origin & { kind: 'waiting'; isWaiting: boolean })
  | Ended;

export type OnEvent = (event: AgentEvent) => void;

export function originOf(agent: AgentId, { threadId, promptId, prompt, isUsers, takenAt }: ObservedTurn): Origin {
  // An agent that goes on by itself gives that no id, and it must not pass for the prompt before it.
  const ownId = prompt !== null && !isUsers ? `unprompted-${takenAt}` : null;
  return { agent, threadId, promptId: promptId ?? ownId, seenBy: 'driver' };
}

/** Each call of the result gives what a turn's record has gained since the last, short of its end. */
export function newsReader(agent: AgentId): (turn: ObservedTurn) => AgentEvent[] {
  let read = { isTaken: false, steering: 0, steps: 0, requests: 0 };
  return (turn) => {
    const { prompt, isUsers, steering, steps, requests } = turn;
    const from = originOf(agent, turn);
    const isTaken = prompt !== null && from.threadId !== null;
    const news: AgentEvent[] = [];
    if (isTaken && !read.isTaken) news.push({ ...from, kind: 'taken', prompt, isUsers, at: turn.startedAt });
    for (const [index, text] of steering.entries()) {
      if (index >= read.steering) news.push({ ...from, kind: 'steered', text, key: `${from.promptId} ${index}` });
    }
    if (steps.length > read.steps) news.push({ ...from, kind: 'step', steps: steps.slice(read.steps) });
    if (requests.length > read.requests) news.push({ ...from, kind: 'usage', requests: requests.slice(read.requests) });
    read = { isTaken, steering: steering.length, steps: steps.length, requests: requests.length };
    return news;
  };
}

/** All that a transcript holds of a turn. It ends as `cut-off` if the transcript does not close it. */
export function eventsOf(agent: AgentId, turn: ObservedTurn): { news: AgentEvent[]; ended: Ended } {
  const ended = endedWith(agent, outcomeOf([turn], turn.end ?? turn.statusSoFar));
  return {
    news: newsReader(agent)(turn),
    ended: { ...ended, ...originOf(agent, turn), basis: turn.end ? 'recorded' : 'cut-off', at: turn.lastRowAt },
  };
}

export function endedWith(agent: AgentId, outcome: AgentOutcome): Ended {
  const { threadId, promptId } = outcome;
  return { kind: 'ended', agent, threadId, promptId, seenBy: 'driver', outcome, basis: 'recorded', at: Date.now() };
}
