// Editor windows on one real store, each with a fake agent that does what the test says.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { endedWith } from '../../../src/agents/events';
import { outcomeOf } from '../../../src/agents/observed-turn';
import { openCurrent } from '../../../src/session/store';
import { endOrphans } from '../../../src/turn/life/recovery';
import { sendAsTyped } from '../../../src/turn/plan';
import { Dispatcher } from '../../../src/turn/queue/dispatcher';
import { Prompts } from '../../../src/turn/queue/prompts';
import { ownerOf } from '../../../src/workspace/owner';
import { waitFor } from '../../support/wait';
import { createProject, usageOf } from '../project';

export async function createDesk() {
  const project = createProject();
  const sessionId = await openCurrent(project.store);
  /** Every prompt that an agent got, with `end(status)`, `wait()` and `takeSteering(text)` to play the agent. */
  const runs = [];
  const windows = [];
  const errors = [];

  function fakeTerminal(window) {
    let current = null;
    let isLive = false;
    let isHidden = false;

    function follow(run, options) {
      current = run;
      isLive = true;
      run.onEvent = (event) => window.isOpen && options.onEvent({ ...run.ids, ...event });
      run.onEvent({ kind: 'taken', prompt: run.request.task, isUsers: true, at: Date.now() });
      options.signal?.addEventListener('abort', () => run.end('interrupted'));
      return run.ended.then((outcome) => {
        current = null;
        run.onEvent(endedWith(run.ids.agent, outcome));
        return window.isOpen ? outcome : new Promise(() => {});
      });
    }
    async function end() {
      isLive = isHidden = false;
      window.endedAgents++;
      current?.end('interrupted');
    }

    return {
      async run(request, options) {
        const threadId = request.resume ?? `thread-${runs.length}`;
        const ids = { agent: request.agent.id, threadId, promptId: `prompt-${runs.length}`, seenBy: 'driver' };
        const start = {
          id: crypto.randomUUID(),
          cwd: '',
          launchedAt: 0,
          thread: null,
          messageDigest: null,
          slashCommand: false,
        };
        await options.onLaunched({ v: 1, agent: ids.agent, start, parent: '', args: [], choices: {} });
        if (options.signal.aborted) return outcomeOf([], 'interrupted');
        const run = { request, ids, window, launchId: start.id, steering: [] };
        run.ended = new Promise((resolve, reject) => {
          run.breakDown = reject;
          run.end = (status = 'finished') =>
            resolve({ ...outcomeOf([], status), ...ids, taken: true, lastMessage: 'Done.', usage: usageOf(1) });
        });
        run.wait = () => run.onEvent({ kind: 'waiting', isWaiting: true });
        run.takeSteering = (text) => run.onEvent({ kind: 'steered', text, key: `${Math.random()}` });
        runs.push(run);
        return follow(run, options);
      },
      reattach(handle, options) {
        isHidden = !window.hasOldTerminals;
        return follow(
          runs.find(({ launchId }) => launchId === handle.start.id),
          options,
        );
      },
      async steer(text) {
        current.steering.push(text);
        return window.takesSteering;
      },
      adopt: async () => {},
      live: () =>
        isLive ? { agent: runs.at(-1).ids.agent, threadId: runs.at(-1).ids.threadId, pid: process.pid } : null,
      canSteer: () => current !== null,
      isBusy: () => current !== null,
      isWaiting: () => false,
      threadToKeep: () => window.planningThread ?? null,
      isHidden: () => isHidden,
      backgroundTasks: () => [],
      show() {},
      dispose() {},
      end,
      close: end,
    };
  }

  /** `hasOldTerminals` says that it is a reloaded window, which gets its terminals back. */
  async function openWindow({ hasOldTerminals = false } = {}) {
    const host = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
    await once(host, 'spawn');
    const checkout = project.newCheckout();
    const window = {
      hasOldTerminals,
      isOpen: true,
      takesSteering: true,
      endedAgents: 0,
      news: [],
      pickers: { agent: 'claude' },
      decide: async (turn) => sendAsTyped(turn, 'For a test.'),
    };
    const port = {
      owner: ownerOf(host.pid),
      store: checkout.store,
      checkoutOf: () => checkout,
      cwdOf: () => project.project,
      mayRun: () => true,
      reviewsBeforeSend: () => false,
      picked: async (_, wants) => ({ ...window.pickers, ...wants }),
      route: async (turn, routing) => ({ turn: await window.decide(turn, routing) }),
      openTerminal: () => fakeTerminal(window),
      hasTerminalOf: async () => hasOldTerminals,
      async runnerFor(turn) {
        await window.beforeRun?.();
        return {
          agent: { id: turn.wants.agent },
          cwd: project.project,
          args: [],
          memory: 'auto',
          checking: { verify: null },
        };
      },
      onLaunched() {},
      onActivity() {},
      onAgentState() {},
      onNews: ({ phase }) => window.news.push(phase),
      onObstacle: (_, error) => error?.message ?? null,
      onError: (error) => errors.push(error),
    };
    const dispatcher = new Dispatcher(port, sessionId);
    const prompts = new Prompts(port, () => dispatcher);
    windows.push(window);
    return Object.assign(window, {
      dispatcher,
      prompts,
      send: (prompt, as = 'prompt', more = {}) => prompts.send(sessionId, { prompt, ...more }, as),
      async close() {
        window.isOpen = false;
        dispatcher.dispose();
        if (host.kill()) await once(host, 'exit');
      },
    });
  }

  const cards = () => project.entries(sessionId);
  const phases = () => cards().map(({ prompt, phase }) => `${prompt}: ${phase}`);

  /** Does what the editor does when the store changes, until the cards are as given. */
  function sees(...wanted) {
    const check = async () => {
      for (const window of windows.filter(({ isOpen }) => isOpen)) await window.dispatcher.look();
      return phases().join() === wanted.join();
    };
    return waitFor(wanted.join(), check, 20_000).catch((error) => {
      throw new Error(`${error.message}. The cards: ${phases().join()}. ${errors.join()}`);
    });
  }

  return {
    project,
    runs,
    errors,
    openWindow,
    sees,
    cards,
    card: (prompt) => cards().findLast((each) => each.prompt === prompt),
    run: (number) => waitFor(`prompt ${number} to reach an agent`, () => runs[number - 1]),
    recover: () => endOrphans(project.newCheckout()),
    async remove() {
      for (const window of windows) await window.close();
      project.remove();
    },
  };
}
