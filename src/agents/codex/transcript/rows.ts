// The few rollout lines that we read. The format is private, so every other line is skipped.
// A default stands ahead of each catch, since catching a missing field takes far longer than parsing its row.
import * as z from 'zod';
import type { ModelUsage } from '../../../models/usage';
import type { AgentOutcome } from '../../turn';

const Envelope = z.object({
  timestamp: z.string().transform(Date.parse).pipe(z.number()),
  ordinal: z.number().default(Number.POSITIVE_INFINITY).catch(Number.POSITIVE_INFINITY),
  type: z.string(),
  payload: z.record(z.string(), z.unknown()),
});

export const Usage = z.object({
  input_tokens: z.number(),
  cached_input_tokens: z.number().default(0),
  cache_write_input_tokens: z.number().default(0),
  output_tokens: z.number(),
});
export type Usage = z.infer<typeof Usage>;

const UsageRecord = z.object({
  type: z.literal('token_usage_record'),
  thread_id: z.string().optional(),
  response_id: z.string().default('').catch(''),
  model: z.string().nullable().default(null).catch(null),
  usage: Usage.nullable().default(null).catch(null),
  thread_token_usage: Usage.nullable().default(null).catch(null),
});
type UsageRecord = z.infer<typeof UsageRecord>;

const ThreadSettings = z.object({
  model: z.string(),
  service_tier: z.string().nullish(),
  reasoning_effort: z.string().nullish(),
  approval_policy: z.string().catch('custom'),
  approvals_reviewer: z.string().catch('user'),
  active_permission_profile: z.object({ id: z.string() }).nullish(),
  collaboration_mode: z.object({ mode: z.string() }).nullish(),
});
export type ThreadSettings = z.infer<typeof ThreadSettings>;

const RateWindow = z
  .object({ used_percent: z.number(), window_minutes: z.number().nullish(), resets_at: z.number().nullish() })
  .nullable()
  .catch(null);
const RateLimits = z.object({ plan_type: z.string().nullish(), primary: RateWindow, secondary: RateWindow });
const NO_LIMITS: z.infer<typeof RateLimits> = { primary: null, secondary: null };

const Texts = z.array(z.object({ text: z.string().default('').catch('') }));
const text = z.string().default('').catch('');

const FileChange = z.object({
  type: z.string(),
  /** Of a file that is added or deleted. */
  content: text,
  unified_diff: text,
  move_path: z.string().nullish(),
});

const item = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), id: text, ...shape });

const Item = z.discriminatedUnion('type', [
  item('UserMessage', { content: Texts }),
  item('AgentMessage', { content: Texts }),
  item('HookPrompt', { fragments: Texts }),
  item('Reasoning', { summary_text: z.array(z.string()) }),
  item('Plan', { text }),
  item('CommandExecution', {
    process_id: z.string().nullable().default(null).catch(null),
    command: z.array(z.string()),
    cwd: text,
    source: text,
    status: text,
    aggregated_output: text,
    exit_code: z.number().nullable().default(null).catch(null),
  }),
  item('FileChange', { changes: z.record(z.string(), FileChange), status: text }),
  item('ImageView', { path: z.string() }),
  item('WebSearch', { query: text }),
  item('McpToolCall', {
    server: text,
    tool: text,
    arguments: z.unknown().optional(),
    status: text,
    result: z.object({ content: Texts }).nullable().default(null).catch(null),
    error: z.object({ message: text }).nullable().default(null).catch(null),
  }),
  item('EnteredReviewMode', { user_facing_hint: text }),
  item('SubAgentActivity', { agent_thread_id: z.string(), kind: text }),
]);
export type Item = z.infer<typeof Item>;

const Event = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('session_meta'),
    id: z.string().optional(),
    /** For a subagent, the user's thread that it works for. */
    session_id: z.string().optional(),
    cwd: z.string(),
    model_provider: z.string().nullish(),
    /** A word such as "cli" for the user's thread, and an object for one that Codex started. */
    source: z.unknown().optional(),
    /** Only a subagent that the model spawned has one. */
    agent_path: z.string().nullish(),
    /** A subagent's rollout begins with a copy of its parent's history, up to this line. */
    subagent_history_start_ordinal: z.number().default(0).catch(0),
  }),
  z.object({
    type: z.literal('turn_context'),
    model: z.string().catch('unknown'),
    cwd: z.string().optional(),
    sandbox_policy: z.object({ type: z.string() }).catch({ type: '' }),
  }),
  z.object({ type: z.literal('thread_settings_applied'), thread_settings: ThreadSettings }),
  z.object({ type: z.literal('task_started') }),
  z.object({
    type: z.literal('task_complete'),
    last_agent_message: text,
    error: z.object({ message: z.string(), codex_error_info: z.unknown().optional() }).nullish(),
  }),
  z.object({ type: z.literal('compacted') }),
  z.object({ type: z.literal('turn_aborted') }),
  z.object({
    type: z.literal('item_completed'),
    item: Item,
    thread_id: text,
    started_at_ms: z.number().optional().catch(undefined),
  }),
  z.object({ type: z.literal('custom_tool_call'), call_id: z.string(), name: text, input: z.string() }),
  z.object({ type: z.literal('function_call'), call_id: z.string(), name: text, arguments: z.string() }),
  z.object({
    type: z.enum(['custom_tool_call_output', 'function_call_output']),
    call_id: z.string(),
    output: z.union([z.string(), Texts.transform(textIn)]),
  }),
  z.object({
    type: z.literal('token_count'),
    rate_limits: RateLimits.nullish().transform((limits) => limits ?? NO_LIMITS),
  }),
  UsageRecord,
]);

export type Row = z.infer<typeof Event> & { at: number; ordinal: number; turnId: string | null };

export type RowOf<Type extends Row['type']> = Extract<Row, { type: Type }>;

/** Some lines name their kind on the envelope and others in the payload. */
export function parseRow(line: unknown): Row | null {
  const envelope = Envelope.safeParse(line).data;
  const event = envelope && Event.safeParse({ type: envelope.type, ...envelope.payload }).data;
  if (!event) return null;
  const turnId = typeof envelope.payload.turn_id === 'string' ? envelope.payload.turn_id : null;
  return Object.assign(event, { at: envelope.timestamp, ordinal: envelope.ordinal, turnId });
}

export function textIn(content: { text: string }[]): string {
  return content.map(({ text }) => text).join('');
}

/** Codex runs a command line as `bash -lc LINE`, or the like. */
export function commandLineOf({ command }: Extract<Item, { type: 'CommandExecution' }>): string {
  return /^(-l?c|-command|\/c)$/i.test(command.at(-2) ?? '') ? (command.at(-1) ?? '') : command.join(' ');
}

/** The running total tells two requests apart where a proxy gives every response the same id. */
export function replyId(threadId: string, record: UsageRecord): string {
  return `${threadId} ${record.response_id} ${record.thread_token_usage?.input_tokens}`;
}

/** An older Codex names the model only once for the turn. */
export function usageOf(
  { model, usage }: Pick<UsageRecord, 'model' | 'usage'>,
  modelOfTurn: string,
): ModelUsage[] | null {
  return (
    usage && [
      {
        model: model ?? modelOfTurn,
        inputTokens: usage.input_tokens,
        cachedInputTokens: usage.cached_input_tokens,
        cacheWriteTokens: usage.cache_write_input_tokens,
        outputTokens: usage.output_tokens,
      },
    ]
  );
}

/** A plan can have one window only, so each is known by its length and not by its place. */
export function quotaOf({ primary, secondary }: z.infer<typeof RateLimits>): AgentOutcome['quota'] {
  const lasting = (minutes: number) => {
    const found = [primary, secondary].find((window) => window?.window_minutes === minutes);
    return found
      ? { usedPercent: found.used_percent, resetsAt: found.resets_at ? found.resets_at * 1000 : null }
      : null;
  };
  const [fiveHour, week] = [lasting(5 * 60), lasting(7 * 24 * 60)];
  return fiveHour || week ? { fiveHour, week } : null;
}

/** Whether Codex's description of an error names a rate or usage limit. */
export function isLimit(errorInfo: unknown): boolean {
  return /(usage|rate)_?limit|:429\b/i.test(JSON.stringify(errorInfo ?? null));
}
