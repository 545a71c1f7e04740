import { join, relative, sep } from 'node:path';
import { type Archive, type FileFacts, type Findings, headOf, type Said, type TranscriptFile } from '../../archive';
import { filesUnder, parseJson } from '../../files';
import { describeCall, EDIT_TOOLS, textIn } from './content';
import { asTyped, BILLING } from './conversation';
import {
  type AssistantRow,
  isFromModel,
  isFromUser,
  isWorthParsing,
  ModelCallRow,
  parseRow,
  replyId,
  requestOf,
  type UserRow,
} from './rows';
import { findTranscript, MODEL_CALLS, projectsFolder } from './storage';

const TOOL_RESULT = /"role":"user","content":\[\{"(?:tool_use_id"|type":"tool_result")/;
const REMINDER = /"isSidechain":\w+,(?:"agentId":"[^"]*",)?"attachment":\{"type":"(?!model_call|queued_command)/;
/** Rows that Claude Code writes in the user's name. */
const NOT_TYPED =
  /^(?:<(?:local-command|bash-std|command-name>\/(?:compact|clear))|\[Request interrupted|This session is being continued)/;
const LIMIT_WINDOWS: Record<string, 'fiveHour' | 'week'> = { five_hour: 'fiveHour', seven_day: 'week' };

export const claudeArchive: Archive = {
  async list(env, onUnreadable) {
    const projects = projectsFolder(env);
    return (await filesUnder(projects, onUnreadable)).flatMap((path): TranscriptFile | [] => {
      const [, thread, ...within] = relative(projects, path).split(sep);
      const kind = path.endsWith(MODEL_CALLS) ? 'calls' : within.length > 0 ? 'subagent' : 'thread';
      if (!thread || (kind !== 'calls' && !path.endsWith('.jsonl'))) return [];
      // Older versions kept a subagent's transcript beside its thread's.
      return { path, threadId: thread.replace(/\.jsonl$/, ''), kind: thread.startsWith('agent-') ? 'subagent' : kind };
    });
  },

  async filesOf(threadId, env) {
    const path = await findTranscript(threadId, env);
    if (!path) return [];
    const calls = join(path.replace(/\.jsonl$/, ''), 'subagents', 'model-calls', MODEL_CALLS);
    return [
      { path, threadId, kind: 'thread' },
      { path: calls, threadId, kind: 'calls' },
    ];
  },

  scanner: (facts, found) => (line, offset) => {
    if (!mayHoldWords(line)) return;
    const value = parseJson(line.toString());
    if (value === null) found.damagedLine();
    else if (facts.kind === 'calls') scanModelCall(value, facts, found);
    else scanRow(value, offset, facts, found);
  },

  mayHoldWords,

  saidIn(line): Said {
    const row = parseRow(line);
    if (row?.type === 'user') return isPrompt(row) ? { prompts: [asTyped(textIn(row.message.content))] } : {};
    if (row?.type === 'attachment') return { prompts: [textIn(row.attachment.prompt)] };
    if (row?.type !== 'assistant') return {};
    const calls = row.message.content.filter(({ type }) => type === 'tool_use');
    const edits = calls.filter(({ name }) => EDIT_TOOLS.includes(name ?? ''));
    return {
      replies: [textIn(row.message.content)],
      changedFiles: edits.map(({ input }) => `${input?.file_path ?? input?.notebook_path}`),
      call: calls[0] && describeCall(calls[0]),
    };
  },
};

function mayHoldWords(line: Buffer): boolean {
  if (!isWorthParsing(line)) return false;
  const head = headOf(line);
  return !TOOL_RESULT.test(head) && !REMINDER.test(head);
}

function isPrompt({ isMeta, origin, message: { content } }: UserRow): boolean {
  const text = textIn(content);
  if (isMeta || content.some(({ type }) => type === 'tool_result')) return false;
  return isFromUser(origin, text) && !NOT_TYPED.test(text);
}

function scanRow(value: unknown, offset: number, facts: FileFacts, found: Findings): void {
  const row = parseRow(value);
  if (!row) return;
  if ('cwd' in row) facts.cwd ??= row.cwd ?? null;
  if (row.type === 'api-request-route') facts.billing = BILLING[row.credential] ?? 'unknown';
  else if (row.type === 'system' && row.subtype === 'compact_boundary') found.compaction(row.timestamp, false);
  else if (row.type === 'assistant') scanReply(row, offset, facts, found);
  else if (row.type === 'user' && isPrompt(row)) {
    facts.firstPromptAt ??= offset;
    found.prompt();
  }
}

function scanReply(row: AssistantRow, offset: number, facts: FileFacts, found: Findings): void {
  const { timestamp, quotaLimits, message, requestId } = row;
  // A transcript tells of a plan's limit only once that is reached.
  const window = row.error === 'rate_limit' && LIMIT_WINDOWS[quotaLimits?.rateLimitType ?? ''];
  if (window && quotaLimits) {
    const spent = { usedPercent: 100, resetsAt: quotaLimits.resetsAt * 1000 };
    found.quota({ fiveHour: null, week: null, [window]: spent }, timestamp);
  }
  if (!isFromModel(row)) return;
  if (facts.threadId.startsWith('agent-') && row.sessionId) facts.threadId = row.sessionId;
  // Each block of a reply is a row that repeats its usage.
  const reply = `${replyId(row)} ${message.usage?.input_tokens} ${message.usage?.output_tokens}`;
  if (reply !== facts.own.latestReply) {
    found.request(requestOf(replyId(row), timestamp, message.model, message.usage), { isIdUnique: Boolean(requestId) });
  }
  facts.own.latestReply = reply;
  for (const block of message.content) if (block.type === 'tool_use') found.toolCall(offset);
}

function scanModelCall(value: unknown, facts: FileFacts, found: Findings): void {
  const row = ModelCallRow.safeParse(value).data;
  if (!row) return;
  const { source, sent, came } = row.attachment;
  if (sent) facts.own[`model of ${source}`] = sent.model;
  if (!came) return;
  const request = requestOf(row.uuid, row.timestamp, `${facts.own[`model of ${source}`] ?? 'unknown'}`, came.usage);
  found.request(request, { isIdUnique: true, isCompaction: source === 'compact' });
}
