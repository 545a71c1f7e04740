// Whether a long turn's transcript is read, and its steps stored, at about the speed of parsing its lines once.
import { appendFileSync, createReadStream } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { readThread as readClaude } from '../../src/agents/claude/transcript/thread';
import { readThread as readCodex } from '../../src/agents/codex/transcript/thread';
import { appendSteps } from '../../src/turn/steps/log';
import { createProject } from '../turn/project';

const BYTES = 200 * 2 ** 20;
const ROUNDS = 3;
const output = 'ok 12 - the "token" bucket refills after each attempt, under its key (4 ms)\n'.repeat(380);
const usage = { input_tokens: 50_000, output_tokens: 200 };
const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

// Each agent writes a command's output twice.
const AGENTS = {
  'Claude Code': {
    read: readClaude,
    opening: (timestamp) => [{ type: 'user', timestamp, turnOrigin: 'human', message: { content: 'go' } }],
    command(id, timestamp) {
      const call = { type: 'tool_use', id, name: 'Bash', input: { command: 'npm test' } };
      const content = [{ type: 'tool_result', tool_use_id: id, content: output }];
      return [
        { type: 'assistant', timestamp, uuid: id, message: { id, model: 'm', content: [call], usage } },
        { type: 'user', timestamp, message: { content }, toolUseResult: { stdout: output } },
      ];
    },
  },
  Codex: {
    read: readCodex,
    opening: (timestamp) => [{ type: 'event_msg', timestamp, payload: { type: 'task_started' } }],
    command(id, timestamp) {
      const item = { type: 'CommandExecution', id: `exec-${id}`, command: ['bash', '-lc', 'npm test'], exit_code: 0 };
      return [
        {
          type: 'custom_tool_call',
          call_id: id,
          name: 'exec',
          input: 'text(await tools.exec_command({cmd:"npm test"}))',
        },
        { type: 'token_usage_record', response_id: id, model: 'm', usage },
        { type: 'item_completed', item: { ...item, aggregated_output: output } },
        { type: 'custom_tool_call_output', call_id: id, output: [{ text: JSON.stringify({ exit_code: 0, output }) }] },
      ].map((payload) => ({ type: 'event_msg', timestamp, payload }));
    },
  },
};

async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const project = createProject();
try {
  const rows = {};
  for (const [name, agent] of Object.entries(AGENTS)) {
    const path = join(project.home, `${name}.jsonl`);
    let commands = 0;
    for (let bytes = 0; bytes < BYTES; commands++) {
      const timestamp = new Date(Date.now() + commands).toISOString();
      const lines = [...(commands === 0 ? agent.opening(timestamp) : []), ...agent.command(`c${commands}`, timestamp)];
      const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
      appendFileSync(path, text);
      bytes += text.length;
    }
    const times = { parse: [], read: [], first: [], again: [] };
    for (let round = 0; round < ROUNDS; round++) {
      const stored = await project.play('go');
      let turn;
      const parse = async () => {
        for await (const line of createInterface(createReadStream(path))) JSON.parse(line);
      };
      const read = async () => {
        [turn] = await agent.read(path, { threadId: 't', transcript: path, offset: 0, since: 0 }, project.env);
      };
      const save = () => appendSteps(project.checkout, stored, turn.steps, turn.requests);
      for (const [key, work] of Object.entries({ parse, read, first: save, again: save }))
        times[key].push(await timed(work));
    }
    const parse = median(times.parse);
    const ratio = (key: string) => (median(times[key]) / parse).toFixed(2);
    rows[name] = {
      commands,
      'parsing every line, ms': parse.toFixed(0),
      'reading, times that': ratio('read'),
      'storing all': ratio('first'),
      'storing again': ratio('again'),
    };
  }
  console.table(rows);
} finally {
  project.remove();
}
