// A turn's stored steps, whoever ran it, and `prpt show`.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { findAgents } from '../../../src/agents/installed';
import { createAgentTerminal } from '../../../src/agents/terminal/agent-terminal';
import { openCurrent } from '../../../src/session/store';
import { sendAsTyped } from '../../../src/turn/plan';
import { Dispatcher } from '../../../src/turn/queue/dispatcher';
import { Prompts } from '../../../src/turn/queue/prompts';
import { THIS_PROCESS } from '../../../src/workspace/owner';
import { DEFAULT_SHARED_SETTINGS } from '../../../src/workspace/shared-settings';
import { OFFLINE, prpt, prptJson } from '../../support/prpt';
import { createTerminals } from '../../support/terminal';
import { waitFor } from '../../support/wait';
import { ARGS, RULE, withHooks } from './by-hand';
import { AGENTS, cleanUp, cleanUps, codexScript, SIGNER } from './set-up';

const PROMPT = 'Add a line to notes.txt';
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

function work(id, { project }) {
  const use = (name, input) => ({ blocks: [{ type: 'tool_use', name, input }] });
  const edit = {
    claude: use('Write', { file_path: join(project, 'sub/new.txt'), content: 'new\n' }),
    codex: codexScript(`apply_patch("*** Begin Patch\\n*** Add File: sub/new.txt\\n+new\\n*** End Patch")`),
  };
  return [
    { text: 'Looking.', shell: `echo ${TOKEN}` },
    edit[id],
    { shell: 'echo bumped > package.json' },
    { shell: 'echo broken; exit 3' },
  ];
}

const inMain = { cwd: '.', checkout: '' };
const EXPECTED = [
  { kind: 'message', from: 'agent', text: 'Looking.' },
  { kind: 'command', command: 'echo [redacted]', exitCode: 0, output: '[redacted]', isBackground: false, ...inMain },
  { kind: 'edit', path: 'sub/new.txt', diff: '+new\n', hasFailed: false, ...inMain },
  { kind: 'approval', what: 'Shell: echo bumped > package.json', decision: 'refused', ...inMain },
  { kind: 'command', command: 'echo broken; exit 3', exitCode: 3, output: 'broken', isBackground: false, ...inMain },
  { kind: 'message', from: 'agent', text: 'Done.' },
];

/** The queue of an editor window, with the real agent in a real terminal. */
async function openSidebar(id, { box, store }) {
  const { env, project: folder } = box;
  const checkout = { folder, stateFolder: store.stateFolder, env, store, settings: DEFAULT_SHARED_SETTINGS };
  const terminals = createTerminals(env);
  const [agent] = await findAgents(env);
  const errors = [];
  const window = {
    ...Object.fromEntries(['onLaunched', 'onActivity', 'onAgentState', 'onNews'].map((name) => [name, () => {}])),
    owner: THIS_PROCESS,
    store,
    checkoutOf: () => checkout,
    cwdOf: () => folder,
    mayRun: () => true,
    reviewsBeforeSend: () => false,
    picked: async (_, wants) => ({ agent: id, ...wants }),
    route: async (turn) => ({ turn: sendAsTyped(turn, 'For a test.') }),
    openTerminal: (_, listeners) =>
      createAgentTerminal({ folder: store.stateFolder, env, terminals, signer: SIGNER, ...listeners }),
    runnerFor: async () => ({ agent, cwd: folder, args: ARGS[id], memory: 'auto', checking: { verify: null } }),
    onObstacle: (_, error) => error?.message ?? null,
    onError: (error) => errors.push(error),
  };
  const sessionId = await openCurrent(store);
  const dispatcher = new Dispatcher(window, sessionId);
  async function close() {
    dispatcher.dispose();
    await terminals.closeAll();
    assert.deepEqual(errors, []);
  }
  cleanUps.push(close);
  return {
    send: (prompt) => new Prompts(window, () => dispatcher).send(sessionId, { prompt }, 'prompt'),
    close,
    terminals,
  };
}

describe("a turn's steps", () => {
  afterEach(cleanUp);

  for (const id of AGENTS) {
    it(`${id}: are the same from the sidebar, from prpt and from an agent started by hand`, async function () {
      this.timeout(180_000);
      const project = await withHooks(id);
      const { box, model, turns, start } = project;
      const show = async (...args) => JSON.parse((await prpt(box, ['show', ...args, '--json'])).stdout);
      const sidebar = await openSidebar(id, project);
      let printed;
      const ways = {
        'the first prompt from the sidebar': () => sidebar.send(PROMPT),
        'a follow-up from the sidebar': () => sidebar.send(PROMPT),
        async prpt() {
          await sidebar.close();
          const args = ['--tool', id, ...ARGS[id].map((arg) => `--tool-arg=${arg}`)];
          printed = await prptJson(box, [...OFFLINE, '--auto', ...args, PROMPT]);
        },
        'by hand': async () => (await start('terminal')).say(PROMPT),
      };

      for (const [index, [way, send]] of Object.entries(ways).entries()) {
        box.git('clean', '--force', '--quiet', 'sub');
        const before = model.requests.length;
        model.script(...work(id, box));
        await send();
        const turn = await waitFor(`the end of ${way}`, () => turns()[index]?.phase === 'finished' && turns()[index]);
        const { turnId, status, steps, requests } = await show();
        assert.deepEqual([turnId, status], [turn.id, 'finished'], way);
        const told = steps.map(({ id: _, at, endedAt, reason, ...step }) => {
          assert.ok(endedAt >= at && (step.kind !== 'approval' || reason.includes(RULE)), way);
          return { ...step, ...('output' in step && { output: step.output.trim() }) };
        });
        assert.deepEqual(told, EXPECTED, way);
        assert.deepEqual(
          requests.map(({ usage, tier }) => [usage[0].inputTokens, tier]),
          model.requests.slice(before).map(({ usage }) => [usage.input, 'standard']),
          way,
        );
      }

      const { exitCode, stderr, ...json } = printed;
      assert.deepEqual(await show(json.turnId), json);
      await prpt(box, ['stats', '--clear']);
      assert.deepEqual(await show(json.turnId.slice(0, 10)), json);

      const { stdout } = await prpt(box, ['show']);
      assert.match(stdout, /^Turn \S+ · finished · .*\n\n> Add a line to notes\.txt\n\nAgent +Looking\.\n/);
      assert.match(stdout, /\nEdited +sub\/new\.txt\nRefused +Shell: echo bumped > package\.json\n/);
      assert.match(stdout, /\nRan +echo broken; exit 3 \(exit 3, [\d.]+ m?s\)\n +\| broken\nAgent +Done\.\n/);
    });

    it(`${id}: name the file that a command typed after "!" made`, async () => {
      const project = await withHooks(id, { rule: null });
      const finished = (index) => waitFor(`turn ${index + 1}`, () => project.turns()[index]?.phase === 'finished');
      const { send, terminals } = await openSidebar(id, project);
      await send(PROMPT);
      await finished(0);
      terminals.last().press('!');
      await terminals.last().submit('echo x > f');
      await finished(1);
      const { prompt, steps, filesChanged } = JSON.parse((await prpt(project.box, ['show', '--json'])).stdout);
      assert.deepEqual([prompt, steps[0].command, filesChanged], ['!echo x > f', 'echo x > f', ['f']]);
    });
  }
});
