// A project with a real store, and a stand-in for Claude Code that only writes its transcript.

import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { endedWith } from '../../src/agents/events';
import { outcomeOf } from '../../src/agents/observed-turn';
import { openCurrent, openStore, readSession } from '../../src/session/store';
import { newTurnId } from '../../src/session/turn-ids';
import { beginTurn } from '../../src/turn/life/begin';
import { feed } from '../../src/turn/life/feed';
import { finishTurn } from '../../src/turn/life/finish';
import { sendAsTyped, withMemory } from '../../src/turn/plan';
import { newTurn } from '../../src/turn/turn';
import { entryIds, readEntry } from '../../src/turn/turn-store';
import { THIS_PROCESS } from '../../src/workspace/owner';
import { DEFAULT_SHARED_SETTINGS } from '../../src/workspace/shared-settings';
import { stateFolder } from '../../src/workspace/state-folder';
import { createSandbox } from '../support/sandbox';

/** An id that no process has. */
export const DEAD = `${2 ** 30}-1`;

export const usageOf = (inputTokens) => [
  { model: 'test-model', inputTokens, cachedInputTokens: 0, cacheWriteTokens: 0, outputTokens: 7 },
];

export function createProject({ files = {}, settings = {}, git = false, box = createSandbox({ files, git }) } = {}) {
  const warnings = [];
  const state = stateFolder(box.project, box.env);
  /** Each call stands for another process. */
  const newCheckout = (options = {}) => ({
    folder: box.project,
    stateFolder: state,
    env: box.env,
    store: openStore(state, { warn: (message) => warnings.push(message), ...options }),
    settings: { ...DEFAULT_SHARED_SETTINGS, prices: { 'test-model': { input: 1, output: 0 } }, ...settings },
  });
  const checkout = newCheckout();
  const { store } = checkout;
  let count = 0;

  async function decided(prompt, more = {}) {
    const sessionId = more.sessionId ?? (await openCurrent(store));
    const turn = newTurn({ sessionId, id: newTurnId(store), source: 'cli', owner: THIS_PROCESS, prompt, ...more });
    return sendAsTyped(withMemory(turn, readSession(store, sessionId)), 'For a test.');
  }

  async function begin(prompt, { agent = 'claude', memory = 'auto', cwd = box.project, liveThread, ...more } = {}) {
    return beginTurn(checkout, await decided(prompt, more), { agent, memory, cwd, liveThread });
  }

  /** Feeds an event as the turn's driver would. */
  const tell = (turn, event) =>
    feed(checkout, turn, { agent: turn.agent, threadId: null, promptId: null, seenBy: 'driver', ...event });

  async function take(turn) {
    const taken = { threadId: turn.run.resume ?? `thread-${++count}`, promptId: `prompt-${++count}` };
    await tell(turn, { ...taken, kind: 'taken', prompt: turn.prompt, isUsers: true, at: Date.now() });
    return taken;
  }

  async function finish(turn, outcome = {}) {
    const usual = { taken: true, lastMessage: 'Done.', usage: usageOf(1000), contextTokens: 1000 };
    await tell(turn, endedWith(turn.agent, { ...outcomeOf([], 'finished'), ...usual, ...outcome }));
    return (await finishTurn(checkout, turn)).turn;
  }

  /** A whole turn. `work` is what the agent does meanwhile. */
  async function play(prompt, { outcome, work, steps, ...options } = {}) {
    const turn = await begin(prompt, options);
    const taken = await take(turn);
    await work?.(turn, taken);
    if (steps) await tell(turn, { kind: 'step', steps });
    return finish(turn, { ...taken, ...outcome });
  }

  /** Writes a prompt and, unless `reply` is null, its reply and the end of its turn. */
  function transcribe({ threadId, promptId }, prompt, reply = 'Done.', inputTokens = 1000) {
    const timestamp = new Date().toISOString();
    const usage = { input_tokens: inputTokens, output_tokens: 7 };
    const message = {
      id: promptId,
      model: 'test-model',
      content: [{ type: 'text', text: reply }],
      stop_reason: 'end_turn',
      usage,
    };
    const rows = [
      ...(prompt === null
        ? []
        : [{ type: 'user', timestamp, promptId, permissionMode: 'default', message: { content: prompt } }]),
      ...(reply === null
        ? []
        : [
            { type: 'assistant', timestamp, message },
            { type: 'system', subtype: 'turn_duration', timestamp },
          ]),
    ];
    const path = join(box.home, '.claude', 'projects', 'project', `${threadId}.jsonl`);
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  }

  const session = async (id) => readSession(store, id ?? (await openCurrent(store)));
  const entries = (sessionId) => entryIds(store, sessionId).flatMap((id) => readEntry(store, { sessionId, id }) ?? []);
  return {
    ...box,
    box,
    checkout,
    store,
    warnings,
    newCheckout,
    decided,
    begin,
    tell,
    take,
    finish,
    play,
    transcribe,
    session,
    entries,
  };
}
