// The stored format of the log. It is declared here and not borrowed from the layers above, so that their
// types can change while old logs still open.
import * as z from 'zod';
import { Billing, ModelUsage, SmallModelCall } from '../../models/usage';

const Stamp = z.object({ v: z.literal(1), id: z.string(), at: z.iso.datetime() });

/** `resetsAt` is in milliseconds since 1970. */
const QuotaWindow = z.object({ usedPercent: z.number(), resetsAt: z.number().nullable() });
const Quota = z.object({ fiveHour: QuotaWindow.nullable(), week: QuotaWindow.nullable() });
export type Quota = z.infer<typeof Quota>;

/** An amended turn is logged again under the same id, and only its last event counts. */
export const TurnEvent = Stamp.extend({
  type: z.literal('turn'),
  /** `terminal` is typed in an agent that we started, and `hook` in one that was started by hand. */
  source: z.enum(['editor', 'cli', 'terminal', 'hook']),
  sessionId: z.string(),
  /** From the prompt to this event, which is written when the turn ends. */
  milliseconds: z.number(),
  prompt: z.string(),
  clarification: z.object({ question: z.string(), answer: z.string() }).nullable(),
  /** What the normalizer was given, so that a replay can give it again. */
  memory: z.object({
    history: z.array(z.string()),
    lastMessage: z.string().nullable(),
    standingConstraints: z.array(z.string()),
    activeFile: z.string().nullable(),
    attachments: z.array(z.object({ path: z.string(), text: z.string() })),
    autonomous: z.boolean(),
    letSlmAnswer: z.boolean(),
  }),
  normalizer: z.string(),
  route: z.enum(['clarify', 'answer', 'passthrough', 'act']),
  reason: z.string(),
  spec: z.record(z.string(), z.unknown()).nullable(),
  facts: z.array(z.object({ kind: z.string(), text: z.string() })),
  corrections: z.array(z.string()),
  forward: z.string().nullable(),
  context: z.string().nullable(),
  /** Estimates, taken before secrets are redacted and long text is clipped. Attachments count as typed. */
  tokens: z.object({
    typed: z.number(),
    forwarded: z.number(),
    context: z.number(),
    /** Test failures that went back to the agent. */
    sentBack: z.number().optional(),
  }),
  smallModelCalls: z.array(SmallModelCall),
  /** `asked`, `answered` and `unsent` turns reached no agent. */
  status: z.enum(['asked', 'answered', 'unsent', 'finished', 'failed', 'interrupted']),
  agent: z.string().nullable(),
  threadId: z.string().nullable(),
  resumed: z.boolean(),
  agentUsage: z.array(ModelUsage).nullable(),
  agentBilling: Billing,
  contextTokens: z.number().nullable(),
  /** Workspace-relative; null when git could not tell. */
  filesChanged: z.array(z.string()).nullable(),
  /** The turn made a commit, or the snapshots left something out. */
  mayHaveChangedMore: z.boolean().optional(),
  /** Ids of the compression events that the agent's transcript confirms. */
  replacedOutputs: z.array(z.string()),
  verify: z
    .object({
      status: z.enum(['passed', 'failed', 'not-run']),
      command: z.string().nullable(),
      detail: z.string(),
      retries: z.number(),
    })
    .nullable(),
  // The first release wrote none of the fields below.
  /** What the agent itself says that this turn cost. */
  reportedCostUsd: z.number().nullish(),
  /** `agentUsage` leaves out a request that could not be read. */
  isUsagePartial: z.boolean().optional(),
  /** How many requests the thread made to its model. */
  requests: z.number().nullish(),
  /** How much of a subscription's limits was used when the turn ended. */
  quota: Quota.nullish(),
  /** The turn stopped at a usage limit. */
  limit: z.object({ resetsAt: z.number().nullable() }).nullish(),
  compactions: z.number().optional(),
  /** The turn began a fresh thread in place of one of `tokensBefore`. `tokens.context` includes what was carried. */
  rollover: z.object({ tokensBefore: z.number(), tokensCarried: z.number() }).nullish(),
  /** Each with the context's size at the next request, and how many requests of the turn followed it. */
  rolloversInPlace: z
    .array(z.object({ tokensBefore: z.number(), tokensAfter: z.number(), requests: z.number() }))
    .optional(),
  /** Tool calls that a constraint stopped. */
  refusals: z.array(z.object({ constraint: z.string(), target: z.string() })).optional(),
  /** Files that changed although a constraint ruled it out. */
  broken: z.array(z.object({ constraint: z.string(), file: z.string() })).optional(),
});
export type TurnEvent = z.infer<typeof TurnEvent>;

/** One shell output that the hook saw. When it was replaced, `id` also names the saved text. */
export const CompressionEvent = Stamp.extend({
  type: z.literal('compression'),
  agent: z.string(),
  threadId: z.string().nullable(),
  command: z.string(),
  exitCode: z.number().nullable(),
  family: z.string().nullable(),
  replaced: z.boolean(),
  /** Why it was shortened or left alone. */
  reason: z.string(),
  rawBytes: z.number(),
  /** What the model would have received without us, after the agent's own truncation. */
  baselineBytes: z.number(),
  /** What it receives with us, the notice included. */
  sentBytes: z.number(),
  /** How the sent text was made, so that a replay can make it again. The notice ends the compressor's part. */
  recipe: z
    .object({
      maxBytes: z.number(),
      /** Lines of ours before the compressor's text. */
      openingLines: z.number(),
      /** The characters that `bothEnds` was allowed, or null if it was not applied. */
      cutTo: z.number().nullable(),
    })
    .optional(),
});
export type CompressionEvent = z.infer<typeof CompressionEvent>;

export const SessionEvent = Stamp.extend({
  type: z.literal('session'),
  action: z.enum(['restart', 'checkpoint', 'bootstrap', 'new']),
  /** The session that it ended or wrote down. */
  sessionId: z.string().optional(),
  turns: z.number(),
  milliseconds: z.number(),
  smallModelCalls: z.array(SmallModelCall),
  /** The agent's measured context before, and an estimate of what is carried after. */
  tokensBefore: z.number().nullable(),
  tokensAfter: z.number(),
  kept: z.array(z.string()),
  leftBehind: z.array(z.string()),
});
export type SessionEvent = z.infer<typeof SessionEvent>;

/** What was spent outside any turn. It holds no words. */
export const CallEvent = Stamp.extend({
  type: z.literal('call'),
  purpose: z.enum(['review', 'commit', 'dry-run', 'route', 'replay']),
  sessionId: z.string().optional(),
  /** The agent that was asked, if it was not the small model. */
  agent: z.string().optional(),
  call: SmallModelCall,
});
export type CallEvent = z.infer<typeof CallEvent>;

export const TelemetryEvent = z.discriminatedUnion('type', [TurnEvent, CompressionEvent, SessionEvent, CallEvent]);
export type TelemetryEvent = z.infer<typeof TelemetryEvent>;
