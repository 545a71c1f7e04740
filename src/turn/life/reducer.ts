// A turn's life: what can happen to it, in which phases, and what comes of that. Only this file changes a phase.
import type { AgentEvent, Ended, Steered, Taken } from '../../agents/events';
import { digestOf } from '../../agents/message';
import { type AgentPrompt, type BegunTurn, hasBegun, type Phase, type Run, type Turn } from '../turn';
import { endingOf } from './outcome';

export type Change = Partial<Omit<Turn, 'phase'>>;

/** What the user or PromptPilot does. `change` is stored with it. */
export type OwnEvent =
  | { kind: keyof typeof OWN_MOVES; change?: Change }
  /** The agent is given the turn again: by a hook, in the same prompt, or else by a prompt of ours. */
  | { kind: 'sentBack'; by: 'hook' | 'prompt'; reply?: string | null; change?: Change }
  /** The turn's changes and costs are known. Its phase is then what the agent last said. */
  | { kind: 'concluded'; change?: Change };

/** Steps and usage are stored beside the turn, and change nothing in it. */
export type LifeEvent = OwnEvent | Exclude<AgentEvent, { kind: 'step' | 'usage' }>;

const WITH_AGENT: Phase[] = ['running', 'waiting', 'verifying'];
const ENDED: Phase[] = ['finished', 'failed', 'interrupted'];

const OWN_MOVES = {
  asked: { from: ['routing', 'review'], to: 'asking' },
  clarified: { from: ['asking'], to: 'routing' },
  proposed: { from: ['routing', 'asking'], to: 'review' },
  answered: { from: ['routing'], to: 'answered' },
  missedTurn: { from: ['steering'], to: 'routing' },
  queued: { from: ['routing', 'asking', 'review'], to: 'queued' },
  held: { from: ['queued', 'steering'], to: 'held' },
  released: { from: ['held', 'unsent'], to: 'queued' },
  started: { from: ['queued'], to: 'starting' },
  dropped: { from: ['routing', 'asking', 'review', 'starting'], to: 'unsent' },
  sent: { from: ['routing', 'starting'], to: 'running' },
  /** The thread to resume was gone. */
  sentAfresh: { from: ['running', 'waiting'], to: 'running' },
  /** A fault of ours, before the agent took the prompt or in concluding the turn. */
  broke: { from: WITH_AGENT, to: 'failed' },
  checking: { from: ['running', 'waiting'], to: 'verifying' },
} satisfies Record<string, { from: Phase[]; to: Phase }>;

/** Where these lead depends on the event. An agent's word counts even for a prompt that was given up as unsent. */
const LEGAL_FROM: Record<Exclude<LifeEvent['kind'], keyof typeof OWN_MOVES>, Phase[]> = {
  taken: [...WITH_AGENT, ...ENDED, 'unsent'],
  steered: [...WITH_AGENT, ...ENDED],
  waiting: ['running', 'waiting'],
  ended: [...WITH_AGENT, ...ENDED],
  sentBack: WITH_AGENT,
  concluded: [...WITH_AGENT, ...ENDED],
};

/** Null if the event is not legal now, or is nothing new. So a second click, or a second observer, does nothing. */
export function reduce(turn: Turn, event: LifeEvent): Turn | null {
  if (isOwnMove(event)) {
    const { from, to }: { from: Phase[]; to: Phase } = OWN_MOVES[event.kind];
    if (!from.includes(turn.phase)) return null;
    const { missedHold, ...moved } = { ...turn, ...event.change, updatedAt: turn.updatedAt };
    return { ...moved, phase: turn.missedHold && to === 'queued' ? 'held' : to };
  }
  if (!LEGAL_FROM[event.kind].includes(turn.phase) || !hasBegun(turn)) return null;
  const next = reduceBegun(turn, event);
  return next && JSON.stringify(next) !== JSON.stringify(turn) ? next : null;
}

type OwnMove = Extract<OwnEvent, { kind: keyof typeof OWN_MOVES }>;
const isOwnMove = (event: LifeEvent): event is OwnMove => event.kind in OWN_MOVES;

function reduceBegun(turn: BegunTurn, event: Exclude<LifeEvent, OwnMove>): Turn | null {
  switch (event.kind) {
    case 'taken':
      return taken(turn, event);
    case 'steered':
      return steered(turn, event);
    case 'waiting':
      return { ...turn, phase: event.isWaiting ? 'waiting' : 'running' };
    case 'ended':
      return ended(turn, event);
    case 'sentBack':
      return sentBack({ ...turn, ...event.change } as BegunTurn, event.by, event.reply);
    case 'concluded': {
      const isProvisional = turn.run.prompts.some(({ end }) => end?.basis === 'announced');
      return {
        ...turn,
        ...event.change,
        phase: endingOf(turn.run),
        isProvisional,
        stop: undefined,
        checking: undefined,
      };
    }
  }
}

function taken(turn: BegunTurn, event: Taken): Turn {
  const { seenBy, prompt, transcript, agentProcess } = event;
  const { run, index } = withPromptOf(turn.run, event);
  const hookedDigest = run.hookedDigest ?? (seenBy === 'hook' ? digestOf(prompt ?? '') : null);
  const seen = { transcript: transcript ?? run.transcript, agentProcess: agentProcess ?? run.agentProcess };
  const next = { ...turn, run: { ...run, ...seen, hookedDigest, isTaken: true } };
  if (turn.phase === 'unsent') return reopened(next);
  const isAtWork = index === run.prompts.length - 1 && run.prompts[index]?.end === null;
  return isAtWork && ENDED.includes(turn.phase) ? reopened(next) : next;
}

/** The same words can be sent twice, and each observer sees both times. The one that has seen more of them counts. */
function steered(turn: BegunTurn, { seenBy, key, text }: Steered): Turn | null {
  const digest = digestOf(text);
  const same = turn.run.heard.filter((each) => each.digest === digest);
  const own = same.filter((each) => each.seenBy === seenBy);
  if (own.some((each) => each.key === key)) return null;
  const next = { ...turn, run: { ...turn.run, heard: [...turn.run.heard, { seenBy, key, digest }] } };
  if (own.length < same.length - own.length) return next;

  const withWords = { ...next, steering: [...turn.steering, text] };
  // Words that are typed while the Stop hook runs carry the turn on.
  const goesOn = seenBy === 'hook' && turn.run.prompts.at(-1)?.end?.basis === 'announced';
  return goesOn ? reopened(withWords) : withWords;
}

function ended(turn: BegunTurn, event: Ended): Turn | null {
  const { basis, at } = event;
  const { run, index } = withPromptOf(turn.run, event);
  const known = run.prompts[index]?.end;
  if (known?.basis === 'recorded' && basis !== 'recorded') return null;
  const { status, error, lastMessage } = known?.outcome ?? event.outcome;
  const outcome = { ...event.outcome, steering: [] };
  // The transcript now has all the figures that it will get, but only the hook was told how the turn ended.
  const end: AgentPrompt['end'] =
    known?.basis === 'announced' && basis === 'cut-off'
      ? {
          outcome: { ...outcome, status, error, lastMessage: lastMessage ?? outcome.lastMessage },
          at,
          basis: 'recorded',
        }
      : { outcome, at, basis };
  const isTaken = run.isTaken || event.outcome.taken;
  return { ...turn, run: { ...withPrompt(run, index, { end }), isTaken } };
}

function sentBack(turn: BegunTurn, by: 'hook' | 'prompt', reply?: string | null): Turn {
  const { run } = turn;
  const firstReply = [run.prompts.at(-1)?.firstReply, reply].filter(Boolean).join('\n\n');
  const next: Run =
    by === 'hook'
      ? withPrompt(run, run.prompts.length - 1, { firstReply: firstReply || undefined, end: null })
      : { ...run, hookedDigest: null, prompts: [...run.prompts, { id: null, end: null }] };
  return { ...turn, phase: 'running', run: next };
}

/** Whoever owned it has let go. The observer that follows it from here claims it. */
function reopened(turn: BegunTurn): Turn {
  const run = withPrompt(turn.run, turn.run.prompts.length - 1, { end: null });
  return { ...turn, phase: 'running', owner: null, error: null, run };
}

/** Finds the event's prompt among the turn's. A new id names the latest if that has none yet, and else adds one. */
function withPromptOf(before: Run, { kind, promptId: id, threadId }: Taken | Ended): { run: Run; index: number } {
  const run = { ...before, threadId: threadId ?? before.threadId };
  const last = run.prompts.length - 1;
  const known = id === null ? last : run.prompts.findIndex((prompt) => prompt.id === id);
  if (known >= 0) return { run, index: known };
  const latest = run.prompts[last];
  if (latest?.id === null) return { run: withPrompt(run, last, { id }), index: last };
  if (kind === 'ended' && latest?.end === null) return { run, index: last };
  return { run: { ...run, prompts: [...run.prompts, { id, end: null }] }, index: last + 1 };
}

function withPrompt(run: Run, index: number, change: Partial<AgentPrompt>): Run {
  return { ...run, prompts: run.prompts.map((prompt, each) => (each === index ? { ...prompt, ...change } : prompt)) };
}
