// The stored format of a turn. Its card, its receipt and its recovery are all made from this one record.

import * as z from 'zod';
import { TerminalHandle } from '../agents/terminal/handle';
import { AgentId, AgentMode, AgentOutcome } from '../agents/turn';
import { CheckRun, Checks } from '../checks/record';
import { Constraint } from '../constraints/record';
import { SmallModelCall } from '../models/usage';
import { Clarification, Decision } from '../routing/decision';
import { Spent } from '../session/memory';
import { Told } from '../session/session';
import { TurnEvent } from '../telemetry/log/events';
import { STORE_FORMAT } from '../workspace/format';
import { Changes, Snapshot } from './changes';

export const Phase = z.enum([
  'routing',
  /** Our question awaits an answer. */
  'asking',
  /** The decision awaits the user's approval. */
  'review',
  /** Sent into a running turn, which has not taken it yet. */
  'steering',
  /** The agent is busy with another turn. */
  'queued',
  /** It was next after a turn that did not finish, and goes only when the user says so. */
  'held',
  /** Out of the queue, while its thread, context and snapshot are made ready. */
  'starting',
  'running',
  /** Running, and the agent waits for the user in its terminal. */
  'waiting',
  'verifying',
  /** The small model replied and no agent ran. */
  'answered',
  'finished',
  'failed',
  'interrupted',
  /** Cancelled, or stopped by a problem, before any agent got it. */
  'unsent',
]);
export type Phase = z.infer<typeof Phase>;

/** Code, a diagnostic or a terminal's output, which has no `path`. `text` is appended to the task verbatim. */
export const Attachment = z.object({ id: z.string(), label: z.string(), path: z.string(), text: z.string() });
export type Attachment = z.infer<typeof Attachment>;

export const Image = z.object({ name: z.string(), path: z.string() });
export type Image = z.infer<typeof Image>;

const Quote = Constraint.pick({ id: true, text: true });

/** What the turn's words did to the constraints. */
export const Effects = z.object({
  adopted: z.array(Quote),
  suggested: z.array(z.string()),
  /** `only` names the files and commands that it is lifted for. */
  lifted: z.array(Quote.extend({ only: z.array(z.string()).optional() })),
  retired: z.array(Quote),
});
export type Effects = z.infer<typeof Effects>;

/** One prompt of a turn as the agent counts them. A wake-up, or failing tests, give the turn another. */
const AgentPrompt = z.object({
  /** Null until the agent is seen to take it. */
  id: z.string().nullable(),
  end: z
    .object({ outcome: AgentOutcome, at: z.number(), basis: z.enum(['recorded', 'announced', 'cut-off']) })
    .nullable(),
  /** What the agent had replied when a hook sent it back. */
  firstReply: z.string().optional(),
});
export type AgentPrompt = z.infer<typeof AgentPrompt>;

/** What was decided when the turn began, and what its agent has reported since. */
export const Run = z.object({
  cwd: z.string(),
  startedAt: z.number(),
  /** The thread that it was meant to continue. */
  resume: z.string().nullable(),
  threadId: z.string().nullable(),
  transcript: z.string().nullable(),
  /** The size of the transcript before this turn. */
  offset: z.number(),
  /** Nothing in the session changes before the agent has taken the prompt. */
  isTaken: z.boolean(),
  /** Whether its fresh thread replaces the agent's earlier ones, or stands beside one that was in use. */
  freshThread: z.enum(['replaces', 'beside']).optional(),
  prompts: z.array(AgentPrompt),
  /** The steering that each observer has seen, so that words seen by two are kept once. */
  heard: z.array(z.object({ seenBy: z.enum(['hook', 'driver']), key: z.string(), digest: z.string() })).default([]),
  /** Of a prompt that was typed in the agent. The stored words may be masked, so they cannot be compared. */
  typedDigest: z.string().optional(),
  /** Of the prompt as our hooks saw it. Null if none ran: then nothing is enforced, or repeated after a compaction. */
  hookedDigest: z.string().nullable(),
  agentProcess: z.string().nullable(),
  terminal: TerminalHandle.nullable(),
  snapshot: Snapshot.nullable(),
  whyNoSnapshot: z.string().optional(),
  /** The prompt did not wait for it, since hooks were expected to hold back the first step that writes. */
  isSnapshotAlongside: z.boolean().optional(),
  /** All that hold in this turn. */
  constraints: z.array(Constraint),
  /** What the thread knew before this turn's context, and knows with it. Null if none went. */
  told: z.object({ before: Told, after: Told }).nullable(),
  /** The forbidden files that the agent was sent back to put right. That happens once in a turn. */
  sentBackFor: z.array(z.string()).optional(),
  /** Estimated size of the test failures that were sent back to the agent. */
  retryTokens: z.number(),
  /** Our own runs of the checks, and how often a failure went back to the agent. */
  checkRuns: z.array(CheckRun).default([]),
  checkRetries: z.number().default(0),
  /** What the session's totals hold of this turn, once it has been recorded. */
  counted: Spent.nullable(),
});
export type Run = z.infer<typeof Run>;

/** Format 2 kept only the ids of a turn's prompts. */
const Format2Ids = z.object({ threadId: z.unknown(), promptId: z.unknown(), earlierPromptIds: z.array(z.string()) });

function fromFormat2(run: unknown): unknown {
  const old = run instanceof Object && 'earlierPromptIds' in run && Format2Ids.safeParse(run).data;
  if (!old) return run;
  const prompts = [...old.earlierPromptIds, old.promptId].map((id) => ({ id, end: null }));
  return { ...(run as object), prompts, isTaken: old.threadId !== null };
}

export const Stamp = z.object({
  v: z.literal(STORE_FORMAT),
  id: z.string(),
  sessionId: z.string(),
  createdAt: z.number(),
  updatedAt: z.number(),
});

export const Turn = Stamp.extend({
  kind: z.literal('turn'),
  phase: Phase,
  source: TurnEvent.shape.source,
  /** The process that will finish it. Null when only hooks follow it. */
  owner: z.string().nullable(),

  prompt: z.string(),
  /** Where the user's own words end, if piped text follows them. */
  ownLength: z.number().optional(),
  /** What the prompt box saw pasted. Undefined for words that were typed elsewhere. */
  pasted: z.array(z.string()).optional(),
  attachments: z.array(Attachment),
  images: z.array(Image),
  clarification: Clarification.nullable(),
  steering: z.array(z.string()),
  /** The turn whose task this one goes on with, at a click. The prompt is then ours, and changes no constraint. */
  continues: z.string().optional(),
  /** The turn that a click on this one's card made, so that a second click makes no other. */
  nextId: z.string().optional(),
  /** Names the press of Enter, which a view that reloads just then sends again. */
  sendId: z.string().optional(),
  /** Of steering as it went to the agent, by which it is known when the agent takes it. */
  steeringDigest: z.string().optional(),
  /** It goes ahead of the other queued prompts. */
  isUrgent: z.boolean().optional(),
  /** The queue was held while this prompt was being routed, so it joins the held ones. */
  missedHold: z.boolean().optional(),
  /** The user pressed Stop, maybe in another window. The agent goes too if it holds steering that it would start on. */
  stop: z.enum(['turn', 'agent']).optional(),
  /** What the user chose for this turn alone. */
  wants: z.object({
    review: z.boolean().optional(),
    freshThread: z.boolean().optional(),
    agent: AgentId.optional(),
    model: z.string().optional(),
    mode: AgentMode.optional(),
    /** The folder of the window that it was typed in. A window on another checkout may be the one that runs it. */
    cwd: z.string().optional(),
  }),

  decision: Decision.nullable(),
  /** What the normalizer was given, apart from the attachments. */
  memory: TurnEvent.shape.memory.omit({ attachments: true }).nullable(),
  /** The user rewrote the brief, so it is their own words too. */
  edited: z.boolean(),
  smallModelCalls: z.array(SmallModelCall),
  /** The agent did not wait for those calls. */
  isReadLate: z.boolean().optional(),

  agent: AgentId.nullable(),
  /** Memory and constraints that travelled beside the task. */
  context: z.string().nullable(),
  effects: Effects,
  /** Set when the turn left a thread for a fresh one. */
  rollover: z.object({ from: z.string(), tokensBefore: z.number(), tokensCarried: z.number() }).nullable(),
  run: z.preprocess(fromFormat2, Run.nullable()),

  /** It has ended, but its transcript may not have had the end yet, so whoever comes next reads that again. */
  isProvisional: z.boolean().optional(),
  lastMessage: z.string().nullable(),
  error: z.string().nullable(),
  limit: AgentOutcome.shape.limit,
  /** Null before the turn ends, and when they cannot be told. */
  changes: Changes.nullable(),
  /** The changed files that the user has undone. */
  undone: z.array(z.string()).optional(),
  /** The user has taken it out of the conversation. */
  isRewound: z.boolean().optional(),
  broken: z.array(z.object({ constraint: z.string(), file: z.string() })),
  verify: TurnEvent.shape.verify,
  /** Set when the turn ends. Format 2 has none. */
  checks: Checks.optional(),
  /** The check that runs now. */
  checking: z.string().optional(),
  receipt: z.array(z.object({ label: z.string(), value: z.string() })),
  /** What the receipt needs to be priced again, and the masked turn cannot give: sizes in tokens. */
  estimates: z.object({ tokens: TurnEvent.shape.tokens, removed: z.array(z.number().nullable()) }).optional(),
  /** Quiet remarks, such as a resume that fell back to a fresh thread. */
  notes: z.array(z.string()),
  /** Whatever could not be seen or saved, with the cause. */
  warnings: z.array(z.string()),
});
export type Turn = z.infer<typeof Turn>;

export type TurnRef = Pick<Turn, 'sessionId' | 'id'>;
export type DecidedTurn = Turn & { decision: Decision };
export type BegunTurn = DecidedTurn & { agent: AgentId; run: Run };

export const NO_EFFECTS: Effects = { adopted: [], suggested: [], lifted: [], retired: [] };

export function stamp({ sessionId, id }: TurnRef): z.infer<typeof Stamp> {
  return { v: STORE_FORMAT, id, sessionId, createdAt: Date.now(), updatedAt: Date.now() };
}

export function newTurn(start: Pick<Turn, 'sessionId' | 'id' | 'source' | 'owner' | 'prompt'> & Partial<Turn>): Turn {
  return {
    ...stamp(start),
    kind: 'turn',
    phase: 'routing',
    attachments: [],
    images: [],
    clarification: null,
    steering: [],
    wants: {},
    decision: null,
    memory: null,
    edited: false,
    smallModelCalls: [],
    agent: null,
    context: null,
    effects: NO_EFFECTS,
    rollover: null,
    run: null,
    lastMessage: null,
    error: null,
    limit: null,
    changes: null,
    broken: [],
    verify: null,
    receipt: [],
    notes: [],
    warnings: [],
    ...start,
  };
}

export function newRun(cwd: string, startedAt: number): Run {
  return {
    cwd,
    startedAt,
    resume: null,
    threadId: null,
    transcript: null,
    offset: 0,
    isTaken: false,
    prompts: [{ id: null, end: null }],
    heard: [],
    hookedDigest: null,
    agentProcess: null,
    terminal: null,
    snapshot: null,
    constraints: [],
    told: null,
    retryTokens: 0,
    checkRuns: [],
    checkRetries: 0,
    counted: null,
  };
}

export const isDecided = (turn: Turn): turn is DecidedTurn => turn.decision !== null;
export const hasBegun = (turn: Turn): turn is BegunTurn => isDecided(turn) && turn.agent !== null && turn.run !== null;

/** An agent has it. */
export const isRunning = ({ phase }: Turn): boolean => ['running', 'waiting', 'verifying'].includes(phase);
/** It needs a live process to get on. */
export const isUnderway = (turn: Turn): boolean =>
  isRunning(turn) || ['routing', 'steering', 'queued', 'starting'].includes(turn.phase);
/** We sent its prompt. The others were typed in the agent. */
export const isSentByUs = ({ source }: Turn): boolean => source === 'editor' || source === 'cli';
/** Its agent runs in a terminal of the editor. */
export const isInEditor = ({ source }: Turn): boolean => source === 'editor' || source === 'terminal';
