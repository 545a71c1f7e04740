// Whether a long turn is slow: saving a step, opening its steps, and reading its transcript.
import { appendFileSync, createReadStream } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { readThread as readClaude } from '../../src/agents/claude/transcript/thread';
import { readThread as readCodex } from '../../src/agents/codex/transcript/thread';
import { appendSteps, readSteps } from '../../src/turn/steps/log';
import { createProject } from '../turn/project';

const BYTES = 200 * 2 ** 20;
const STEPS = 2000;
const SAVES = 200;
const ROUNDS = 5;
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

/** In processor time, which other work on the machine disturbs least. */
async function timed(work: () => unknown) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

async function savingAndOpening() {
  const ended = {
    kind: 'command',
    command: 'npm test',
    exitCode: 0,
    output: output.slice(0, 2000),
    isBackground: false,
  };
  const save = (turn, at) => appendSteps(project.checkout, turn, [{ ...ended, id: `${at}`, at, endedAt: at }]);
  const [long, short] = [await project.play('long'), await project.play('short')];
  for (let at = 0; at < STEPS; at++) save(long, at);
  const opens = [];
  for (let round = 0; round < ROUNDS; round++) opens.push(await timed(() => readSteps(project.store, long)));
  console.log(`Opening ${STEPS} steps: ${opens[0].toFixed(0)} ms at first, median ${median(opens).toFixed(0)} ms`);

  const total = { short: 0, long: 0 };
  for (let at = STEPS; at < STEPS + SAVES; at++) {
    total.short += await timed(() => save(short, at));
    total.long += await timed(() => save(long, at));
  }
  const ratio = (total.long / total.short).toFixed(2);
  console.log(
    `Saving a step: ${(total.short / SAVES).toFixed(2)} ms in a new turn, ${ratio} times that after ${STEPS}`,
  );
}

const project = createProject();
try {
  await savingAndOpening();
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
