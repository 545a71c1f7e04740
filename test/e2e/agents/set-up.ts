import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findAgents } from '../../../src/agents/installed';
import { newSigningKey, signerFor } from '../../../src/agents/signing';
import { createAgentTerminal } from '../../../src/agents/terminal/agent-terminal';
import { isProcessAlive } from '../../../src/workspace/processes';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { createTerminals } from '../../support/terminal';
import { waitFor } from '../../support/wait';

export const AGENTS = ['claude', 'codex'];
export const ESC = '\x1b';
/** Claude Code's default mode asks a classifier that the scripted model does not play. */
export const USUAL_ARGS = { claude: ['--permission-mode', 'manual', '--allowedTools', 'Bash'], codex: [] };

export const SIGNER = Promise.resolve(signerFor(newSigningKey()));

export const cleanUps = [];

const screensOfTest = [];

/** As a hook, it adds to a failed test's error what its last terminal shows, since a timeout says nothing. */
export async function cleanUp() {
  const screens = screensOfTest.splice(0).flatMap((screen) => screen() ?? []);
  const error = this?.currentTest?.err;
  if (error && screens.length > 0)
    error.stack += `\n${screens.at(-1).split('\n').filter(Boolean).slice(-25).join('\n')}`;
  for (const step of cleanUps.splice(0).reverse()) await step();
}

/** A real agent, logged in to a scripted model, in a project of its own. */
export async function setUp(id, { trusted = true, channel = true, retries = null, ...options } = {}) {
  const box = createSandbox({ agents: [id], ...options });
  const model = await startModel();
  box.useModel(model);
  if (!channel) box.env.PROMPTPILOT_CHANNEL_DISABLE = id;
  if (retries !== null) {
    box.env.CLAUDE_CODE_MAX_RETRIES = `${retries}`;
    const config = readFileSync(join(box.home, '.codex/config.toml'), 'utf8');
    box.write(
      { '.codex/config.toml': config.replace('stream_max_retries = 0', `stream_max_retries = ${retries}`) },
      box.home,
    );
  }
  if (!trusted) {
    for (const name of ['.claude.json', '.codex/config.toml']) {
      box.write({ [name]: readFileSync(join(box.home, name), 'utf8').replace(box.project, box.bin) }, box.home);
    }
  }
  const [agent] = await findAgents(box.env);
  const terminalEnv = { ...box.env };
  const terminals = createTerminals(terminalEnv);
  const folder = join(box.home, 'state ${env:HOME}');
  cleanUps.push(box.remove, model.close, terminals.closeAll);
  screensOfTest.push(() => terminals.last()?.screen());

  const request = (task, more = {}) => ({
    ...{ agent, cwd: box.project, task, context: null, slashCommand: false, resume: null, args: USUAL_ARGS[id] },
    ...more,
  });

  function newSlot(stateFolder = folder, signer = SIGNER) {
    const typed = [];
    const errors = [];
    const onTypedTurn = ({ taken, follow }) => typed.push({ ...taken, follow, outcome: follow({}) });
    const listeners = { onStateChange() {}, onTypedTurn, onError: (e) => errors.push(e) };
    const slot = createAgentTerminal({ folder: stateFolder, env: box.env, terminals, signer, ...listeners });
    cleanUps.push(async () => {
      await slot.close();
      assert.deepEqual(errors, []);
    });
    return Object.assign(slot, { typed });
  }

  const requestsReach = (count) => waitFor(`request ${count}`, () => model.requests.length >= count);
  return { box, model, terminals, terminalEnv, folder, request, newSlot, requestsReach };
}

/** Each agent with its channel on and off, and the `setUp` for that. */
export const BOTH_WAYS = AGENTS.flatMap((id) =>
  [true, false].map((channel) => ({
    id,
    channel,
    title: `${id} ${channel ? 'with' : 'without'} its channel`,
    setUp: (agent, options = {}) => setUp(agent, { ...options, channel }),
  })),
);

export function noteEvent(seen, { kind, threadId, promptId, text, steps }) {
  if (kind === 'taken') seen.taken.push({ threadId, promptId });
  if (kind === 'steered') seen.steering.push(text);
  if (kind === 'step') seen.steps?.push(...steps);
}

/** A slot whose agent has had a first turn. `send` gives it a follow-up, and records all that it reports. */
export async function startSession(id, { firstRequest = {}, ...options } = {}) {
  const parts = await setUp(id, options);
  const slot = parts.newSlot();
  const first = await slot.run(parts.request('start', firstRequest));
  assert.equal(first.status, 'finished', first.error);

  function send(task, more = {}, listeners = {}) {
    const seen = { routes: [], taken: [], steering: [], steps: [], handles: [], activities: [] };
    const abort = new AbortController();
    const outcome = slot.run(parts.request(task, { resume: first.threadId, ...more }), {
      signal: abort.signal,
      onDelivery: (route) => seen.routes.push(route),
      onEvent: (event) => noteEvent(seen, event),
      onLaunched: (handle) => seen.handles.push(handle),
      onActivity: (activity) => seen.activities.push(activity),
      ...listeners,
    });
    const shows = (check) =>
      waitFor(`${check}`, () => seen.activities.some(check), 20_000).catch((error) => {
        throw new Error(`${error.message} in ${JSON.stringify(seen.activities)}\n${parts.terminals.last().screen()}`);
      });
    return { ...seen, outcome, shows, stop: () => abort.abort() };
  }
  return { ...parts, slot, first, send };
}

/** How often the conversation in the latest request holds this text. */
export function timesSent(model, pattern) {
  const { body } = model.requests.at(-1);
  return JSON.stringify(body.messages ?? body.input).match(new RegExp(pattern, 'g'))?.length ?? 0;
}

/** The text of each transcript that Claude Code has written in this sandbox. */
export function claudeTranscripts({ home }) {
  const projects = join(home, '.claude/projects');
  return readdirSync(projects, { recursive: true })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => readFileSync(join(projects, name), 'utf8'));
}

/** Claude Code shows a typed prompt as queued while its hooks still run. A step that ends meanwhile does not take it. */
export function queuedInClaude(box, words: string) {
  const rows = () => claudeTranscripts(box).flatMap((text) => text.split('\n'));
  const isQueued = (row) => row.includes('"operation":"enqueue"') && row.includes(words);
  return waitFor(`"${words}" to be queued`, () => rows().some(isQueued));
}

/** The text of the last thing that the user said in a request. */
export function lastUserText({ body }) {
  const { content } = (body.messages ?? body.input).findLast((message) => message.role === 'user');
  return typeof content === 'string' ? content : content.at(-1).text;
}

export function assertUsage(outcome, requests) {
  const sum = (list, pick) => list.reduce((total, item) => total + pick(item), 0);
  const counted = ['inputTokens', 'cachedInputTokens', 'cacheWriteTokens', 'outputTokens'];
  assert.deepEqual(
    counted.map((key) => sum(outcome.usage, (usage) => usage[key])),
    ['input', 'cached', 'written', 'output'].map((key) => sum(requests, (request) => request.usage[key])),
  );
}

export const spawnSubagent = {
  claude: { type: 'tool_use', name: 'Agent', input: { description: 'Help', prompt: 'the side task' } },
  codex: {
    type: 'function_call',
    namespace: 'collaboration',
    name: 'spawn_agent',
    arguments: JSON.stringify({ task_name: 'help', message: 'the side task' }),
  },
};

export const codexScript = (code) => ({
  blocks: [{ type: 'custom_tool_call', name: 'exec', input: `text(await tools.${code})` }],
});

export const NEEDS_APPROVAL = {
  claude: { blocks: [{ type: 'tool_use', name: 'Write', input: { file_path: 'new.txt', content: 'hi' } }] },
  codex: codexScript(
    'exec_command({cmd: "touch new.txt", sandbox_permissions: "require_escalated", justification: "?"})',
  ),
};

export const gone = (pid) => waitFor(`process ${pid} to end`, () => !isProcessAlive(pid), 10_000);

/** A command that runs until it is killed. It is found by its text, because a sandbox renumbers its processes. */
export function longCommand(box) {
  const seconds = `300.${process.pid}${Date.now()}`;
  const isAlive = () =>
    execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' }).split('\n').includes(`sleep ${seconds}`);
  box.write({ 'long.sh': `sleep ${seconds}\n` });
  return {
    line: 'sh long.sh',
    started: () => waitFor('the command to start', isAlive),
    ended: () => waitFor('the command to end', () => !isAlive(), 10_000),
  };
}

/** Linux only; elsewhere it finds none. */
export function processesIn(folder) {
  const isInFolder = (pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === folder;
    } catch {
      return false;
    }
  };
  return existsSync('/proc') ? readdirSync('/proc').filter(isInFolder) : [];
}
