// The steps and requests in the rows of a thread and of its subagents.
import { createTally } from '../../observed-turn';
import type { Recorder, StepBody, StepOrigin } from '../../step-recorder';
import type { Calls } from './calls';
import { type Item, type Row, type RowOf, replyId, type ThreadSettings, textIn, usageOf } from './rows';

/** The result makes a reader for one rollout. */
export function readSteps(recorder: Recorder) {
  /** By thread. A subagent's rollout may be read before its parent's says that it has begun. */
  const endings = new Map<string, { report: string; at: number }>();

  function endSubagent(threadId: string): void {
    const [step, ending] = [recorder.running(threadId), endings.get(threadId)];
    if (step?.kind === 'subagent' && ending) recorder.revise(threadId, { ...step, report: ending.report }, ending.at);
  }

  /** Its step takes the id of its thread, which is all that its own rollout knows it by. */
  function beginSubagent(callId: string, threadId: string): void {
    const call = recorder.running(callId);
    if (call?.kind === 'subagent') recorder.revise(callId, { ...call, isBackground: true }, null, threadId);
    endSubagent(threadId);
  }

  return (threadId: string, calls: Calls) => {
    const tally = createTally();
    let model = 'unknown';
    let cwd: string | undefined;
    let tier: string | null = null;
    let searches = 0;
    /** Of the latest request, which for a compaction holds the whole thread. */
    let inputTokens: number | null = null;

    function readItem(place: StepOrigin, row: RowOf<'item_completed'>): void {
      const { item } = row;
      const body = wordsIn(item);
      if (body) recorder.add(place, item.id || `${item.type}-${row.ordinal}`, body);
      else if (item.type === 'SubAgentActivity') beginSubagent(item.id, item.agent_thread_id);
      else calls.completed({ ...place, cwd }, row);
      if (item.type === 'WebSearch') searches++;
    }

    function readUsage({ turn, at, parent }: StepOrigin, row: RowOf<'token_usage_record'>): void {
      const extras = { ...(searches > 0 && { serverTools: { web_search: searches } }), ...(parent && { parent }) };
      tally.reply(turn, { id: replyId(threadId, row), at, usage: usageOf(row, model), tier, ...extras });
      searches = 0;
      inputTokens = row.usage?.input_tokens ?? null;
    }

    return {
      noteSettings(row: Row): void {
        if (row.type === 'turn_context') ({ model, cwd } = row);
        if (row.type === 'thread_settings_applied') tier = tierOf(row.thread_settings);
      },
      take(place: StepOrigin, row: Row): void {
        if (row.type === 'token_usage_record') readUsage(place, row);
        else if (row.type === 'item_completed') readItem(place, row);
        else if (row.type === 'custom_tool_call' || row.type === 'function_call') calls.called({ ...place, cwd }, row);
        else if ('output' in row) {
          tally.toolOutput(place.turn, row.output);
          calls.answered(row.at, row.call_id, row.output);
        } else if (row.type === 'compacted') {
          recorder.add(place, `compaction-${row.at}`, { kind: 'compaction', tokensBefore: inputTokens });
        } else if (row.type === 'task_complete' || row.type === 'turn_aborted') {
          calls.abandon(row.at);
          endings.set(threadId, { report: row.type === 'task_complete' ? row.last_agent_message : '', at: row.at });
          endSubagent(threadId);
        }
      },
    };
  };
}

function tierOf({ service_tier: tier }: ThreadSettings): string {
  return tier && tier !== 'default' ? tier : 'standard';
}

/** For an item that is whole when it comes, and that no call foretells. */
function wordsIn(item: Item): StepBody | null {
  switch (item.type) {
    case 'UserMessage':
      return { kind: 'message', from: 'user', text: textIn(item.content) };
    case 'AgentMessage':
      return textIn(item.content).trim() ? { kind: 'message', from: 'agent', text: textIn(item.content) } : null;
    case 'HookPrompt':
      return { kind: 'message', from: 'hook', text: textIn(item.fragments) };
    case 'Reasoning':
      return item.summary_text.length > 0 ? { kind: 'reasoning', text: item.summary_text.join('\n\n') } : null;
    case 'Plan':
      return { kind: 'plan', text: item.text, isApproved: null };
    case 'WebSearch':
      return { kind: 'tool', name: 'web_search', input: item.query, output: '', hasFailed: false };
    default:
      return null;
  }
}
