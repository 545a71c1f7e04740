// Transcripts in the shape that the agents write, for histories too long or too odd to get from the real ones.
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** `input` includes `cached` and `written`. */
const tokensOf = ({ input = 1000, cached = 0, written = 0, output = 10 }) => ({ input, cached, written, output });

function writer(path, start) {
  let [time, lines] = [start, []];
  mkdirSync(dirname(path), { recursive: true });
  return {
    stamp() {
      time += 1000;
      return new Date(time).toISOString();
    },
    add: (...rows) => lines.push(...rows.map((row) => `${JSON.stringify(row)}\n`)),
    common: {
      path,
      pause: (milliseconds) => (time += milliseconds),
      /** Returns the number of bytes written. */
      save() {
        const bytes = Buffer.from(lines.splice(0).join(''));
        appendFileSync(path, bytes);
        return bytes.length;
      },
    },
  };
}

export function claudeThread(
  home,
  {
    cwd = '/code/shop',
    id = crypto.randomUUID(),
    start = Date.now() - 1e7,
    model = 'claude-opus-5-6',
    file = `${id}.jsonl`,
  } = {},
) {
  const { stamp, add, common } = writer(join(home, '.claude/projects', cwd.replace(/\W/g, '-'), file), start);
  const row = (fields) => ({
    parentUuid: crypto.randomUUID(),
    isSidechain: false,
    ...fields,
    uuid: crypto.randomUUID(),
    timestamp: stamp(),
    userType: 'external',
    cwd,
    sessionId: id,
    version: '2.1.358',
  });
  let promptId;
  return {
    ...common,
    id,
    add,
    prompt(content) {
      promptId = crypto.randomUUID();
      add(row({ promptId, type: 'user', message: { role: 'user', content }, turnOrigin: 'human' }));
    },
    /** Each block of a reply is a row that repeats its usage. */
    reply({ text = 'Done.', command, edit, result = 'ok', ...tokens }) {
      const { input, cached, written, output } = tokensOf(tokens);
      const key = crypto.randomUUID();
      const call = command
        ? { name: 'Bash', input: { command } }
        : edit && { name: 'Write', input: { file_path: edit, content: '' } };
      const usage = {
        input_tokens: input - cached - written,
        cache_creation_input_tokens: written,
        cache_read_input_tokens: cached,
        output_tokens: output,
        service_tier: 'standard',
      };
      for (const block of [
        { type: 'text', text },
        ...(call ? [{ type: 'tool_use', id: `toolu_${key}`, ...call }] : []),
      ]) {
        const message = {
          id: `msg_${key}`,
          role: 'assistant',
          model,
          content: [block],
          stop_reason: call ? 'tool_use' : 'end_turn',
          usage,
        };
        add(row({ message, requestId: `req_${key}`, type: 'assistant' }));
      }
      const content = [{ tool_use_id: `toolu_${key}`, type: 'tool_result', content: result }];
      if (call)
        add(row({ promptId, type: 'user', message: { role: 'user', content }, toolUseResult: { stdout: result } }));
    },
    compact: () => add(row({ type: 'system', subtype: 'compact_boundary', content: 'Conversation compacted' })),
  };
}

/** With `isOld` it has only running totals, as an older Codex wrote. */
export function codexThread(
  home,
  { cwd = '/code/shop', start = Date.now() - 1e7, model = 'gpt-5.4', isOld = false } = {},
) {
  const hex = start.toString(16).padStart(12, '0');
  const id = `${hex.slice(0, 8)}-${hex.slice(8)}-7${crypto.randomUUID().slice(15)}`;
  const date = new Date(start).toISOString();
  const name = `rollout-${date.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`;
  const { stamp, add, common } = writer(join(home, '.codex/sessions', ...date.slice(0, 10).split('-'), name), start);
  const line = (type, payload) => add({ timestamp: stamp(), type, payload });
  const said = (kind, old, text) =>
    line(
      'event_msg',
      isOld ? { type: old, message: text } : { type: 'item_completed', item: { type: kind, content: [{ text }] } },
    );
  const total = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0, total_tokens: 0 };
  line('session_meta', { id, cwd, source: 'cli' });
  return {
    ...common,
    id,
    prompt(text) {
      line('event_msg', { type: 'task_started', turn_id: crypto.randomUUID() });
      line('turn_context', { cwd, model, sandbox_policy: { type: 'read-only' } });
      said('UserMessage', 'user_message', text);
    },
    compact(input) {
      line('event_msg', { type: 'task_started', turn_id: crypto.randomUUID() });
      const usage = { input_tokens: input, output_tokens: 10 };
      line('token_usage_record', { thread_id: id, response_id: crypto.randomUUID(), model, usage });
      line('compacted', { message: 'A summary.' });
      line('event_msg', { type: 'task_complete' });
    },
    reply({ text = 'Done.', command, result = 'ok', limits = null, ...tokens }) {
      const { input, cached, output } = tokensOf(tokens);
      const usage = {
        input_tokens: input,
        cached_input_tokens: cached,
        output_tokens: output,
        total_tokens: input + output,
      };
      for (const field of Object.keys(total)) total[field] += usage[field];
      const key = crypto.randomUUID();
      if (!command) said('AgentMessage', 'agent_message', text);
      else
        line('response_item', {
          type: 'function_call',
          name: 'exec_command',
          arguments: JSON.stringify({ cmd: command }),
          call_id: key,
        });
      if (!isOld)
        line('token_usage_record', { thread_id: id, response_id: key, model, usage, thread_token_usage: total });
      if (command) line('response_item', { type: 'function_call_output', call_id: key, output: result });
      const counts = {
        type: 'token_count',
        info: { total_token_usage: total, last_token_usage: usage },
        rate_limits: limits,
      };
      for (let copy = 0; copy < (isOld ? 2 : 1); copy++) line('event_msg', counts);
      if (!command) line('event_msg', { type: 'task_complete', last_agent_message: text });
    },
  };
}
