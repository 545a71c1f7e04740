// The few transcript rows that we read. The format is private, so every other row is skipped.
// A default stands ahead of each catch, since catching a missing field takes far longer than parsing its row.
import * as z from 'zod';
import type { ModelUsage } from '../../../models/usage';
import type { ModelRequest } from '../../steps';
import { PLUGIN_NAME } from '../channel/letters';
import { Content } from './content';

const timestamp = z.string().transform(Date.parse).pipe(z.number());
const text = z.string().optional().catch(undefined);
const flag = z.boolean().default(false).catch(false);
const cacheTokens = z.number().nullish();

const Usage = z.object({
  input_tokens: z.number(),
  cache_read_input_tokens: cacheTokens,
  cache_creation_input_tokens: cacheTokens,
  cache_creation: z.object({ ephemeral_1h_input_tokens: z.number() }).nullable().default(null).catch(null),
  output_tokens: z.number(),
});
type Usage = z.infer<typeof Usage>;

/** An advisor's tokens are in no total. */
const AdvisorUsage = Usage.extend({ type: z.literal('advisor_message'), model: z.string() });
const ReplyUsage = Usage.extend({
  iterations: z.array(AdvisorUsage.nullable().default(null).catch(null)).default([]).catch([]),
  service_tier: text,
  speed: text,
  inference_geo: text,
  server_tool_use: z.record(z.string(), z.number()).optional().catch(undefined),
});
type ReplyUsage = z.infer<typeof ReplyUsage>;

const Hunk = z.object({
  oldStart: z.number(),
  oldLines: z.number(),
  newStart: z.number(),
  newLines: z.number(),
  lines: z.array(z.string()),
});

/** What a tool gave, beside the text for the model. For an error it is a string. */
const ToolResult = z.object({
  backgroundTaskId: text,
  isAsync: z.boolean().optional(),
  interrupted: z.boolean().optional(),
  /** Set when an exit code other than 0 is no error, as from `grep`. */
  returnCodeInterpretation: text,
  structuredPatch: z.array(Hunk).optional(),
  answers: z.record(z.string(), z.string()).optional(),
  response: text,
  plan: text,
  task: z.object({ id: z.string() }).optional(),
});

const Stamp = z.object({ timestamp, uuid: text, cwd: text, entrypoint: text });

/** "human" or "plugin" for the user's words. Older versions record none. */
const Origin = z.object({ kind: z.string() }).nullable().default(null).catch(null);

const UserRow = Stamp.extend({
  type: z.literal('user'),
  message: z.object({ content: Content }),
  promptId: z.string().nullable().default(null).catch(null),
  origin: Origin,
  isMeta: z.boolean().default(false).catch(false),
  /** Only a row that starts a turn has one of these two. */
  turnOrigin: z.string().optional(),
  permissionMode: z.string().optional(),
  /** The summary of a compaction in mid-turn looks like a prompt, so it is skipped. */
  isCompactSummary: z.literal(false).optional(),
  toolUseResult: ToolResult.default({}).catch({}),
  permissionDecision: z.object({ decision: z.string(), source: z.string() }).optional().catch(undefined),
  toolDenialKind: text,
  toolDenialBeforeRun: flag,
});
export type UserRow = z.infer<typeof UserRow>;

const AssistantRow = Stamp.extend({
  type: z.literal('assistant'),
  requestId: z.string().nullish(),
  sessionId: text,
  isApiErrorMessage: z.boolean().optional(),
  error: z.string().default('').catch(''),
  quotaLimits: z.object({ resetsAt: z.number(), rateLimitType: text }).nullish().catch(null),
  promptCacheRequested: z.string().default('').catch(''),
  message: z.object({
    id: z.string().default('').catch(''),
    model: z.string().catch('unknown'),
    content: Content.catch([]),
    stop_reason: z.string().nullable().default(null).catch(null),
    usage: ReplyUsage.nullable().default(null).catch(null),
  }),
});
export type AssistantRow = z.infer<typeof AssistantRow>;

const SystemRow = Stamp.extend({
  type: z.literal('system'),
  compactMetadata: z.object({ preTokens: z.number(), trigger: text }).optional().catch(undefined),
  /** Ours: the results that a rollover dropped. */
  dropped: z.number().catch(0),
  subtype: z.string(),
  content: z.string().default('').catch(''),
  pendingBackgroundAgentCount: z.number().default(0).catch(0),
  preventContinuation: z.boolean().default(false).catch(false),
});
export type SystemRow = z.infer<typeof SystemRow>;

export const Row = z.discriminatedUnion('type', [
  UserRow,
  AssistantRow,
  SystemRow,
  Stamp.extend({
    type: z.literal('attachment'),
    attachment: z.object({ type: z.literal('queued_command'), prompt: Content, origin: Origin }),
  }),
  z.object({ type: z.literal('permission-mode'), permissionMode: z.string() }),
  z.object({ type: z.literal('api-request-route'), credential: z.string() }),
  z.object({ type: z.literal('cost-state'), totalCostUSD: z.number(), hasUnknownModelCost: flag }),
  z.object({ type: z.literal('queue-operation'), timestamp, content: z.string() }),
]);
export type Row = z.infer<typeof Row>;

/** A request that Claude Code makes outside the conversation, as for a compaction. It has a row for each way. */
export const ModelCallRow = z.object({
  timestamp,
  uuid: z.string(),
  attachment: z.object({
    type: z.literal('model_call'),
    source: z.string(),
    /** Our own calls to the small model are counted as such, and not again as the agent's. */
    plugin: z
      .string()
      .refine((name) => name !== PLUGIN_NAME)
      .nullish(),
    sent: z.object({ model: z.string() }).optional(),
    came: z.object({ usage: ReplyUsage }).optional().catch(undefined),
  }),
});

export const parseRow = (line: unknown): Row | undefined => Row.safeParse(line).data;

const COPY_OF_REQUEST = /^\{"type":"api-request(?:-blob|-shape)?"/;

/** Half of a transcript is copies of the requests. */
export const isWorthParsing = (line: Buffer): boolean => !COPY_OF_REQUEST.test(line.toString('latin1', 0, 32));

/** Claude Code writes errors and fillers as replies too. No model sent those. */
export function isFromModel(row: AssistantRow): boolean {
  return row.message.model !== '<synthetic>';
}

/** Each content block of a reply is a row of its own that repeats the usage. */
export function replyId(row: AssistantRow): string {
  return `${row.message.id} ${row.requestId}`;
}

export function requestOf(id: string, at: number, model: string, usage: ReplyUsage | null): ModelRequest {
  const advisors = usage?.iterations.flatMap((advisor) => (advisor ? tokensOf(advisor.model, advisor) : [])) ?? [];
  const used = Object.entries(usage?.server_tool_use ?? {}).filter(([, count]) => count > 0);
  const serverTools = Object.fromEntries(used.map(([name, count]) => [name.replace(/_requests$/, ''), count]));
  return {
    id,
    at,
    usage: usage && [tokensOf(model, usage), ...advisors],
    tier: usage?.service_tier ?? null,
    ...(usage?.speed && { speed: usage.speed }),
    ...(usage?.inference_geo && { region: usage.inference_geo }),
    ...(used.length > 0 && { serverTools }),
  };
}

function tokensOf(model: string, usage: Usage): ModelUsage {
  const cachedInputTokens = usage.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = usage.cache_creation_input_tokens ?? 0;
  const inputTokens = usage.input_tokens + cachedInputTokens + cacheWriteTokens;
  const cacheWrite1hTokens = usage.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const outputTokens = usage.output_tokens;
  return { model, inputTokens, cachedInputTokens, cacheWriteTokens, cacheWrite1hTokens, outputTokens };
}

/** Wake-ups and other sessions' messages arrive as prompts too. */
export function isFromUser(origin: UserRow['origin'], text: string): boolean {
  return !text.startsWith('<task-notification>') && ['human', 'plugin'].includes(origin?.kind ?? 'human');
}

/** The text between `<name>` and `</name>`, which is how commands and their output are recorded. */
export function tagged(text: string, name: string): string | null {
  const start = text.indexOf(`<${name}>`);
  const end = text.indexOf(`</${name}>`, start);
  return start === -1 || end === -1 ? null : text.slice(start + name.length + 2, end);
}
