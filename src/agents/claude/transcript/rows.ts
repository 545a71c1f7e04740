// The few transcript rows that we read. The format is private, so every other row is skipped.
import * as z from 'zod';
import type { ModelUsage } from '../../../models/usage';
import { Content } from './content';

const timestamp = z.string().transform(Date.parse).pipe(z.number());
const cacheTokens = z.number().nullish();

const Usage = z.object({
  input_tokens: z.number(),
  cache_read_input_tokens: cacheTokens,
  cache_creation_input_tokens: cacheTokens,
  cache_creation: z.object({ ephemeral_1h_input_tokens: z.number() }).nullable().catch(null),
  output_tokens: z.number(),
});
type Usage = z.infer<typeof Usage>;

/** An advisor's tokens are in no total. */
const AdvisorUsage = Usage.extend({ type: z.literal('advisor_message'), model: z.string() });
const ReplyUsage = Usage.extend({ iterations: z.array(AdvisorUsage.nullable().catch(null)).catch([]) });

/** "human" or "plugin" for the user's words. Older versions record none. */
const Origin = z.object({ kind: z.string() }).nullable().catch(null);

const UserRow = z.object({
  type: z.literal('user'),
  timestamp,
  message: z.object({ content: Content }),
  promptId: z.string().nullable().catch(null),
  origin: Origin,
  isMeta: z.boolean().catch(false),
  /** Only a row that starts a turn has one of these two. */
  turnOrigin: z.string().optional(),
  permissionMode: z.string().optional(),
  toolUseResult: z.object({ backgroundTaskId: z.string().optional(), isAsync: z.boolean().optional() }).catch({}),
});
export type UserRow = z.infer<typeof UserRow>;

const AssistantRow = z.object({
  type: z.literal('assistant'),
  timestamp,
  requestId: z.string().nullish(),
  isApiErrorMessage: z.boolean().optional(),
  error: z.string().catch(''),
  quotaLimits: z.object({ resetsAt: z.number() }).nullable().catch(null),
  promptCacheRequested: z.string().catch(''),
  message: z.object({
    id: z.string().catch(''),
    model: z.string().catch('unknown'),
    content: Content.catch([]),
    stop_reason: z.string().nullable().catch(null),
    usage: ReplyUsage.nullable().catch(null),
  }),
});
export type AssistantRow = z.infer<typeof AssistantRow>;

const SystemRow = z.object({
  type: z.literal('system'),
  timestamp,
  subtype: z.string(),
  content: z.string().catch(''),
  pendingBackgroundAgentCount: z.number().catch(0),
  preventContinuation: z.boolean().catch(false),
});
export type SystemRow = z.infer<typeof SystemRow>;

export const Row = z.discriminatedUnion('type', [
  UserRow,
  AssistantRow,
  SystemRow,
  z.object({
    type: z.literal('attachment'),
    timestamp,
    attachment: z.object({ type: z.literal('queued_command'), prompt: Content, origin: Origin }),
  }),
  z.object({ type: z.literal('permission-mode'), permissionMode: z.string() }),
  z.object({ type: z.literal('api-request-route'), credential: z.string() }),
  z.object({ type: z.literal('queue-operation'), timestamp, content: z.string() }),
]);
export type Row = z.infer<typeof Row>;

/** Claude Code writes errors and fillers as replies too. No model sent those. */
export function isFromModel(row: AssistantRow): boolean {
  return row.message.model !== '<synthetic>';
}

/** Each content block of a reply is a row of its own that repeats the usage. */
export function replyId(row: AssistantRow): string {
  return `${row.message.id} ${row.requestId}`;
}

/** The replying model's usage, then its advisors'. */
export function usageOf({ message: { model, usage } }: AssistantRow): ModelUsage[] | null {
  const advisors = usage?.iterations.flatMap((advisor) => (advisor ? tokensOf(advisor.model, advisor) : [])) ?? [];
  return usage && [tokensOf(model, usage), ...advisors];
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
