import * as z from 'zod';
import { AgentId, TurnStatus } from '../agents/turn';
import type { Store } from '../workspace/json-store';
import { Handoff } from './handoff/content';

/** The agents whose current native thread already holds this. */
const SeenBy = z.array(AgentId);

export const TurnRecord = z.object({
  summary: z.string(),
  status: TurnStatus,
  files: z.array(z.string()),
  /** How many changed files `files` has no room for. */
  moreFiles: z.number(),
  seenBy: SeenBy,
});
export type TurnRecord = z.infer<typeof TurnRecord>;

export const RetiredConstraint = z.object({
  text: z.string(),
  /** The user's later words that contradict it. */
  by: z.string(),
});
export type RetiredConstraint = z.infer<typeof RetiredConstraint>;

/** What a session started from. */
export const CarriedHandoff = z.object({
  /** Its `constraints` are only those that the standing list had no room for. */
  content: Handoff,
  source: z.string(),
  /** The entries that restarts added. Only these ever make way for newer ones. */
  generated: z.array(z.string()),
  seenBy: SeenBy,
});
export type CarriedHandoff = z.infer<typeof CarriedHandoff>;

export const Session = z.object({
  v: z.literal(1),
  id: z.string(),
  /** The latest turns, oldest first. */
  records: z.array(TurnRecord),
  lastMessage: z.string().nullable(),
  lastMessageSeenBy: SeenBy,
  /** Standing constraints in the user's own words, oldest first. The text is the identity. */
  constraints: z.array(z.string()),
  retired: z.array(RetiredConstraint),
  /** Each agent's latest native thread. */
  threads: z.partialRecord(AgentId, z.string()),
  /** The standing constraints that each of those threads believes in. */
  toldConstraints: z.partialRecord(AgentId, z.array(z.string())).default({}),
  handoff: CarriedHandoff.nullable(),
  /** SHA-256 of the handoff file that this session last wrote: the only one it may replace without keeping a copy. */
  writtenHandoff: z.string().nullable(),
  /** Input tokens of the agent's latest request, as measured. */
  contextTokens: z.number().nullable(),
  lastTurnAt: z.iso.datetime().nullable(),
  /** Of all turns, including those that `records` no longer holds. `costUsd` leaves out the unpriced ones. */
  totals: z.object({ turns: z.number(), unpricedTurns: z.number(), costUsd: z.number(), milliseconds: z.number() }),
});
export type Session = z.infer<typeof Session>;

export type SessionStore = Store<Session>;

export function emptySession(): Session {
  return {
    v: 1,
    id: crypto.randomUUID(),
    records: [],
    lastMessage: null,
    lastMessageSeenBy: [],
    constraints: [],
    retired: [],
    threads: {},
    toldConstraints: {},
    handoff: null,
    writtenHandoff: null,
    contextTokens: null,
    lastTurnAt: null,
    totals: { turns: 0, unpricedTurns: 0, costUsd: 0, milliseconds: 0 },
  };
}
