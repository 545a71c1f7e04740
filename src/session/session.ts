// The stored format of a session. Its turns are stored beside it, one file each, so it does not grow with them.
import * as z from 'zod';
import { AgentId, TurnStatus } from '../agents/turn';
import { Constraint } from '../constraints/record';
import { STORE_FORMAT } from '../workspace/format';
import { Handoff } from './handoff/content';

/** A turn's line in memory. */
export const TurnRecord = z.object({
  /** Null for a turn of format 1. */
  turnId: z.string().nullable(),
  /** Counts the session's turns in the order in which they ended, from 1. */
  number: z.number(),
  threadId: z.string().nullable(),
  summary: z.string(),
  /** The start of the prompt, for searching the history. */
  asked: z.string().optional(),
  status: TurnStatus,
  /** Such as "checks passed: npm test", for a turn that changed code. */
  verdict: z.string().optional(),
  files: z.array(z.string()),
  /** How many changed files `files` has no room for. */
  moreFiles: z.number(),
  /** Those of `files` that the user has undone, and whether that is all of the turn's work. */
  undone: z.object({ files: z.array(z.string()), isWhole: z.boolean() }).optional(),
});
export type TurnRecord = z.infer<typeof TurnRecord>;

/** What a thread has been told. */
export const Told = z.object({
  /** The words of the constraints that it believes in. */
  constraints: z.array(z.string()),
  /** The numbers of the latest turn and the latest remark that it has heard of. */
  turns: z.number(),
  remarks: z.number(),
  handoff: z.boolean(),
});
export type Told = z.infer<typeof Told>;

export const Thread = z.object({
  agent: AgentId,
  id: z.string(),
  /** Only a thread that we launched is ever resumed by us. */
  isOurs: z.boolean(),
  /** `left` after a rollover or a restart; `kept` once the user has gone back to it, which stops rollovers unasked. */
  state: z.enum(['open', 'left', 'kept']),
  /** It was started because the usual thread was in use, and is continued only when that one is again. */
  isSpare: z.boolean().optional(),
  told: Told,
  /** The constraints of its latest task, and those that it lifted or mentioned, which a bare reply goes on with. */
  task: z.array(Constraint),
  lastTurnAt: z.number().nullable(),
  /** Input tokens of its latest request, as measured. */
  contextTokens: z.number().nullable(),
  model: z.string().nullable(),
  cacheExpiresAt: z.number().nullable(),
  /** The user has been told, in the agent, that it has grown large. */
  wasAdvised: z.boolean().optional(),
});
export type Thread = z.infer<typeof Thread>;

/** What a session started, or restarted, from. */
export const CarriedHandoff = z.object({
  /** Its `constraints` are only those that the standing list had no room for. */
  content: Handoff,
  source: z.string(),
  /** The entries that restarts added. Only these ever make way for newer ones. */
  generated: z.array(z.string()),
  /** The number of the latest turn that it covers. */
  covers: z.number(),
  /** No thread has had it yet, so the next fresh one gets it whole, even one started by hand. */
  isWaiting: z.boolean(),
});
export type CarriedHandoff = z.infer<typeof CarriedHandoff>;

/** Lets one refused call through. The hook marks it as used in a file of its own, since it takes no lock. */
export const Pass = z.object({
  id: z.string(),
  /** The turn in which the call was refused, and how often it had been by then. */
  turnId: z.string(),
  after: z.number(),
  subject: z.string(),
  /** Its task has ended, or the user has withdrawn it. */
  isOver: z.boolean(),
});
export type Pass = z.infer<typeof Pass>;

export const Session = z.object({
  v: z.literal(STORE_FORMAT),
  id: z.string(),
  /** The start of its first prompt, until the user renames it. */
  title: z.string().nullable(),
  createdAt: z.number(),
  updatedAt: z.number(),
  /** The latest turns, oldest first. */
  records: z.array(TurnRecord),
  lastMessage: z.string().nullable(),
  /** What happened between turns that every thread should hear of, such as an undo. */
  remarks: z.array(z.object({ number: z.number(), text: z.string() })),
  /** Oldest first. Dropped and retired ones stay for a while, so that they can be restored. */
  constraints: z.array(Constraint),
  passes: z.array(Pass).default([]),
  /** The one that was used last comes last. */
  threads: z.array(Thread),
  handoff: CarriedHandoff.nullable(),
  /** The one that the user approved last. */
  plan: z.object({ text: z.string(), approvedAt: z.number() }).optional(),
  /** SHA-256 of the handoff file that this session last wrote: the only one it may replace without keeping a copy. */
  writtenHandoff: z.string().nullable(),
  lastTurnAt: z.number().nullable(),
  /** Of all turns, including those that `records` no longer holds. `costUsd` leaves out the unpriced ones. */
  totals: z.object({ turns: z.number(), unpricedTurns: z.number(), costUsd: z.number(), milliseconds: z.number() }),
});
export type Session = z.infer<typeof Session>;

export function emptySession(id: string = crypto.randomUUID()): Session {
  return {
    v: STORE_FORMAT,
    id,
    title: null,
    createdAt: Date.now(),
    updatedAt: Date.now(),
    records: [],
    lastMessage: null,
    remarks: [],
    constraints: [],
    passes: [],
    threads: [],
    handoff: null,
    writtenHandoff: null,
    lastTurnAt: null,
    totals: { turns: 0, unpricedTurns: 0, costUsd: 0, milliseconds: 0 },
  };
}
