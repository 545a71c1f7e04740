import { join } from 'node:path';
import * as z from 'zod';
import { type Archive, type FileFacts, type Findings, headOf, type Said, type TranscriptFile } from '../../archive';
import { filesUnder, parseJson } from '../../files';
import { LOCAL_PROVIDERS } from './conversation';
import { parseRow, quotaOf, type Row, type RowOf, replyId, textIn, Usage, usageOf } from './rows';
import { toolUsesIn } from './script';
import { codexHome, rolloutsOf, THREAD_FILE } from './storage';

const NEVER_NEEDED = /"type":"(?:world_state"|response_item","payload":\{"type":"(?:message|reasoning|\w+_output)")/;
const COMMAND_ENDED =
  /"item":\{"type":"(?:CommandExecution|McpToolCall|Reasoning)"|"payload":\{"type":"exec_command_end"/;
const PATCHED_FILES = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm;

/** An older Codex has no row for a request, only running totals. */
const Totals = z.object({
  timestamp: z.string().transform(Date.parse).pipe(z.number()),
  payload: z.object({
    type: z.literal('token_count'),
    info: z.object({ total_token_usage: Usage, last_token_usage: Usage.nullish() }),
  }),
});
const ShellInput = z.object({ cmd: z.string() });
/** It records messages as events, not as items. */
const OldMessage = z.object({
  payload: z.object({ type: z.enum(['user_message', 'agent_message']), message: z.string() }),
});

export const codexArchive: Archive = {
  async list(env, onUnreadable) {
    const folders = ['sessions', 'archived_sessions'].map((name) => join(codexHome(env), name));
    const paths = (await Promise.all(folders.map((folder) => filesUnder(folder, onUnreadable)))).flat();
    return paths.flatMap((path): TranscriptFile | [] => {
      if (path.endsWith('.jsonl.zst')) onUnreadable();
      return path.endsWith('.jsonl') ? { path, threadId: THREAD_FILE.exec(path)?.[1] ?? '', kind: 'thread' } : [];
    });
  },

  filesOf: async (threadId, env) =>
    (await rolloutsOf(threadId, 0, env)).map(({ path }) => ({ path, threadId, kind: 'thread' })),

  scanner: (facts, found) => (line, offset) => {
    if (!mayHoldWords(line)) return;
    const value = parseJson(line.toString());
    if (value === null) return found.damagedLine();
    const row = parseRow(value);
    if (row && row.ordinal < Number(facts.own.startsAt ?? 0)) return;
    if (row) scanRow(row, offset, facts, found);
    if (!facts.own.hasRecords) scanOldRow(value, offset, facts, found);
  },

  mayHoldWords,

  saidIn(line): Said {
    const row = parseRow(line);
    if (row?.type === 'function_call' || row?.type === 'custom_tool_call') return saidInCall(row);
    if (row?.type === 'item_completed') {
      const { item } = row;
      if (item.type === 'UserMessage') return { prompts: [textIn(item.content)] };
      if (item.type === 'AgentMessage') return { replies: [textIn(item.content)] };
      return item.type === 'FileChange' ? { changedFiles: Object.keys(item.changes) } : {};
    }
    const old = OldMessage.safeParse(line).data?.payload;
    return old ? { [old.type === 'user_message' ? 'prompts' : 'replies']: [old.message] } : {};
  },
};

function mayHoldWords(line: Buffer): boolean {
  const head = headOf(line);
  return !NEVER_NEEDED.test(head) && !COMMAND_ENDED.test(head);
}

function saidInCall(row: RowOf<'function_call' | 'custom_tool_call'>): Said {
  const own = { name: row.name, input: row.type === 'function_call' ? parseJson(row.arguments) : row.input };
  const [{ name, input } = own] = row.type === 'custom_tool_call' && row.name === 'exec' ? toolUsesIn(row.input) : [];
  const command = ShellInput.safeParse(input).data?.cmd;
  const changedFiles = typeof input === 'string' ? [...input.matchAll(PATCHED_FILES)].map(([, path = '']) => path) : [];
  return { call: command ? `Shell: ${command}` : name, changedFiles };
}

function scanRow(row: Row, offset: number, facts: FileFacts, found: Findings): void {
  const { own } = facts;
  switch (row.type) {
    case 'session_meta':
      // A fork by an older Codex repeats its original's lines, this one included.
      own.firstThread = row.id ?? facts.threadId;
      if (facts.cwd === null) noteThread(row, facts);
      break;
    case 'turn_context':
      own.model = row.model;
      break;
    case 'thread_settings_applied':
      own.tier = row.thread_settings.service_tier ?? 'standard';
      break;
    case 'task_started':
      own.maySummarize = false;
      found.prompt();
      break;
    case 'item_completed':
      if (row.item.type === 'UserMessage') facts.firstPromptAt ??= offset;
      if (row.item.type === 'WebSearch') own.searches = Number(own.searches ?? 0) + 1;
      break;
    case 'function_call':
    case 'custom_tool_call':
      own.callAt ||= offset;
      own.calls = Number(own.calls ?? 0) + 1;
      break;
    case 'token_usage_record':
      own.hasRecords = true;
      noteRequest(replyId(row.thread_id ?? facts.threadId, row), row, facts, found);
      break;
    case 'compacted':
      found.compaction(row.at, own.maySummarize === true);
      break;
    case 'token_count': {
      const quota = quotaOf(row.rate_limits);
      if (row.rate_limits.plan_type) facts.billing = 'subscription';
      if (quota) found.quota(quota, row.at);
    }
  }
}

function noteThread(meta: RowOf<'session_meta'>, facts: FileFacts): void {
  const isSubagent = typeof meta.source === 'object' && meta.source !== null;
  facts.cwd = meta.cwd;
  facts.kind = isSubagent ? 'subagent' : 'thread';
  facts.threadId = (isSubagent && meta.session_id) || meta.id || facts.threadId;
  facts.billing = LOCAL_PROVIDERS.includes(meta.model_provider ?? '') ? 'local' : 'api';
  facts.isContinued = meta.ordinal > 0 && Number.isFinite(meta.ordinal);
  facts.own.startsAt = meta.subagent_history_start_ordinal;
}

type Spent = Pick<RowOf<'token_usage_record'>, 'at' | 'model' | 'usage'>;

/** A rollout has a request's calls ahead of its usage. */
function noteRequest(id: string, spent: Spent, { own }: FileFacts, found: Findings): void {
  const usage = usageOf(spent, `${own.model ?? 'unknown'}`);
  const serverTools = own.searches ? { web_search: Number(own.searches) } : undefined;
  found.request({ id, at: spent.at, usage, tier: own.tier ? `${own.tier}` : null, serverTools }, { isIdUnique: true });
  for (let call = 0; call < Number(own.calls ?? 0); call++) found.toolCall(Number(own.callAt));
  Object.assign(own, { maySummarize: !own.calls, calls: 0, callAt: 0, searches: 0 });
}

function scanOldRow(value: unknown, offset: number, facts: FileFacts, found: Findings): void {
  if (OldMessage.safeParse(value).data?.payload.type === 'user_message') {
    facts.firstPromptAt ??= offset;
    found.prompt();
  }
  const row = Totals.safeParse(value).data;
  if (!row) return;
  const { total_token_usage: total, last_token_usage: last } = row.payload.info;
  const before = Usage.safeParse(parseJson(`${facts.own.total}`)).data;
  facts.own.total = JSON.stringify(total);
  // A rollout that goes on from another begins by repeating that one's total.
  if (!before && (facts.isContinued || facts.own.startsAt)) return;
  const usage = before && before.input_tokens <= total.input_tokens ? riseFrom(before, total) : (last ?? total);
  if (usage.input_tokens + usage.output_tokens <= 0) return;
  const id = `${facts.own.firstThread ?? facts.threadId} ${facts.own.total}`;
  noteRequest(id, { at: row.timestamp, model: null, usage }, facts, found);
}

function riseFrom(before: Usage, after: Usage): Usage {
  const rise = (field: keyof Usage): number => Math.max(0, after[field] - before[field]);
  return {
    input_tokens: rise('input_tokens'),
    cached_input_tokens: rise('cached_input_tokens'),
    cache_write_input_tokens: rise('cache_write_input_tokens'),
    output_tokens: rise('output_tokens'),
  };
}
