// Agents as people start them without PromptPilot: in a terminal, headless, or under their own editor extensions.
import { join } from 'node:path';
import { execa } from 'execa';
import { isRunning } from '../../../src/turn/turn';
import { install, storeOf, turnsOf } from '../../hook/support';
import { PRPT } from '../../support/prpt';
import { startTerminal } from '../../support/terminal';
import { waitFor } from '../../support/wait';
import { cleanUps, setUp } from './set-up';

export const RULE = 'Never edit package.json.';
export const MANIFEST = '{"version": "1.0.0"}\n';
const FILES = {
  'package.json': MANIFEST,
  'notes.txt': '',
  'sub/keep': '',
  'bump.sh': 'cp package.json "$TMPDIR/old"; echo bumped > package.json\n',
};
export const ARGS = {
  claude: ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
  codex: ['-c', 'sandbox_mode="danger-full-access"', '-c', 'approval_policy="never"'],
};

/** Each starts one thread. `say` returns when the agent has ended the turn; in a terminal, once it shows `reply`. */
export const WAYS = { terminal: inTerminal, headless, protocol: overProtocol };

export const count = (text, part) => text.split(part).length - 1;

/** A project with one standing constraint and approved hooks. */
export async function withHooks(agent, { bothScopes = false, installed = true, rule = RULE } = {}) {
  const { box, model } = await setUp(agent, { files: FILES });
  const options = { agents: [agent], approve: true };
  if (installed) await install(box, options);
  if (bothScopes) await install(box, { ...options, global: true });
  const prpt = (...args) => start(box, 'node', [PRPT, ...args], { input: '' });
  if (rule) await prpt('constraints', '--add', rule);

  const turns = () => turnsOf(box);
  const ended = (wanted) =>
    waitFor(`${wanted} turns to end`, () => turns().filter((turn) => !isRunning(turn)).length >= wanted && turns());
  async function startThread(way) {
    const thread = await WAYS[way](box, agent);
    cleanUps.push(thread.close);
    return thread;
  }
  return { box, model, store: storeOf(box), prpt, turns, ended, start: startThread };
}

async function inTerminal(box, agent) {
  const shellArgs = [...ARGS[agent], ...(agent === 'codex' ? ['--no-daemon'] : [])];
  const terminal = startTerminal({ shellPath: join(box.bin, agent), shellArgs, cwd: box.project }, box.env);
  await terminal.sees(agent === 'claude' ? /accept edits on/ : /gpt-\S+ .*· .*project/i);
  return {
    terminal,
    shown: terminal.screen,
    async say(prompt, reply = /Done\./) {
      // Text that is sent while the last turn's hook runs would join that turn.
      await waitFor('the agent to rest', () => !/esc to interrupt|running.* hook/i.test(terminal.screen()));
      await terminal.submit(prompt);
      await terminal.sees(reply);
    },
    async close() {
      terminal.dispose();
      await terminal.closed;
    },
  };
}

async function headless(box, agent) {
  let output = '';
  return {
    shown: () => output,
    async say(prompt) {
      const args =
        agent === 'claude'
          ? ['-p', ...ARGS.claude, ...(output ? ['--continue'] : [])]
          : ['exec', ...ARGS.codex, ...(output ? ['resume', '--last'] : [])];
      const { all } = await start(box, agent, [...args, '--', prompt], { input: '', all: true });
      output += all;
    },
    async close() {},
  };
}

async function overProtocol(box, agent) {
  const streamJson = ['-p', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'];
  const child = start(box, agent, [...(agent === 'claude' ? streamJson : ['app-server']), ...ARGS[agent]], {
    reject: false,
  });
  const messages = [];
  const reading = (async () => {
    for await (const line of child)
      if (line.startsWith('{')) messages.push({ ...JSON.parse(line), at: performance.now() });
  })();
  async function send(message, isAnswer) {
    const seen = messages.length;
    child.stdin.write(`${JSON.stringify(message)}\n`);
    return waitFor(`an answer to ${JSON.stringify(message)}`, () => messages.slice(seen).find(isAnswer));
  }

  let threadId;
  if (agent === 'codex') {
    const clientInfo = { name: 'codex_vscode', version: '1' };
    await send({ id: 1, method: 'initialize', params: { clientInfo } }, ({ id }) => id === 1);
    const started = await send({ id: 2, method: 'thread/start', params: { cwd: box.project } }, ({ id }) => id === 2);
    threadId = started.result.thread.id;
  }
  return {
    shown: () => JSON.stringify(messages),
    say: (text) =>
      agent === 'claude'
        ? send({ type: 'user', message: { role: 'user', content: text } }, ({ type }) => type === 'result')
        : send(
            { id: messages.length + 3, method: 'turn/start', params: { threadId, input: [{ type: 'text', text }] } },
            ({ method, params }) => method === 'turn/completed' && params.threadId === threadId,
          ),
    async close() {
      child.stdin.end();
      await reading;
    },
  };
}

function start(box, agent, args, options) {
  return execa(join(box.bin, agent), args, { cwd: box.project, env: box.env, extendEnv: false, ...options });
}
