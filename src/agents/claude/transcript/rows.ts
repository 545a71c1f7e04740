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
  output_tokens: z.number(),
});

const UserRow = z.object({
  type: z.literal('user'),
  timestamp,
  message: z.object({ content: Content }),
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
  message: z.object({
    id: z.string().catch(''),
    model: z.string().catch('unknown'),
    content: Content.catch([]),
    stop_reason: z.string().nullable().catch(null),
    usage: Usage.nullable().catch(null),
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
  z.object({ type: z.literal('permission-mode'), permissionMode: z.string() }),
  z.object({ type: z.literal('api-request-route'), credential: z.string() }),
  z.object({ type: z.literal('queue-operation'), content: z.string() }),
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

export function usageOf({ message: { model, usage } }: AssistantRow): ModelUsage | null {
  if (!usage) return null;
  const cachedInputTokens = usage.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = usage.cache_creation_input_tokens ?? 0;
  const inputTokens = usage.input_tokens + cachedInputTokens + cacheWriteTokens;
  return { model, inputTokens, cachedInputTokens, cacheWriteTokens, outputTokens: usage.output_tokens };
}

/** The text between `<name>` and `</name>`, which is how commands and their output are recorded. */
export function tagged(text: string, name: string): string | null {
  const start = text.indexOf(`<${name}>`);
  const end = text.indexOf(`</${name}>`, start);
  return start === -1 || end === -1 ? null : text.slice(start + name.length + 2, end);
}
