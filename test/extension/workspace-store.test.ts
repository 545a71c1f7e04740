import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { ChatHistory, Entry } from '../../src/extension/chat/history';
import { workspaceStore } from '../../src/extension/workspace-store';
import { emptySession, Session } from '../../src/session/session';
import { createSandbox } from '../support/sandbox';
import { memento } from './memento';

describe('workspace state', () => {
  let box;
  let warnings;
  beforeEach(() => {
    box = createSandbox({ git: false });
    warnings = [];
  });
  afterEach(() => box.remove());

  const storeIn = (state, options = {}) =>
    workspaceStore({
      state,
      key: 'list',
      path: join(box.home, 'shared', 'list.json'),
      schema: z.array(z.string()),
      empty: () => [],
      warn: (message) => warnings.push(message),
      ...options,
    });
  const add = (store, item) => store.update((list) => [...list, item]);

  it('keeps every change of two windows, whichever state the editor stores last', async () => {
    const [one, two] = [memento(), memento()];
    const stores = [storeIn(one), storeIn(two)];
    await Promise.all(['a', 'b', 'c', 'd'].map((item, index) => add(stores[index % 2], item)));
    for (const survivor of [one, two]) assert.deepEqual((await storeIn(survivor).read()).sort(), ['a', 'b', 'c', 'd']);
  });

  it('needs only the workspace state', async () => {
    const state = memento();
    await add(storeIn(state), 'a');
    rmSync(join(box.home, 'shared'), { recursive: true });
    assert.deepEqual(await add(storeIn(state), 'b'), ['a', 'b']);
  });

  it('goes on in workspace state when the shared file cannot be written, and says so', async () => {
    box.write({ shared: 'a file where the folder should be' }, box.home);
    const state = memento();
    await add(storeIn(state), 'a');
    assert.deepEqual(await storeIn(state).read(), ['a']);
    assert.ok(warnings.some((message) => /Other windows/.test(message)));
  });

  it('rejects when the change itself throws, and stores nothing', async () => {
    const state = memento();
    const refuse = () => assert.fail('the list is full');
    await assert.rejects(storeIn(state).update(refuse), /the list is full/);
    assert.deepEqual([state.values, warnings], [{}, []]);
  });

  it('sets a damaged value aside', async () => {
    const damaged = { v: 1, revision: 3, value: [7] };
    const state = memento({ list: damaged });
    assert.deepEqual(await storeIn(state).read(), []);
    assert.deepEqual(Object.values(state.values), [damaged]);
    assert.match(warnings[0], /damaged.*list\.damaged-/);
  });

  it('leaves a newer format alone', async () => {
    const newer = { list: { v: 2, shape: 'unknown' } };
    const state = memento(newer);
    assert.deepEqual(await storeIn(state).read(), []);
    await assert.rejects(add(storeIn(state), 'a'), /newer PromptPilot/);
    assert.deepEqual(state.values, newer);
  });

  it('opens version 1 whole', async () => {
    const fixture = JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures', 'workspace-state-v1.json'), 'utf8'));
    const formats = { 'chat:/project': [z.array(Entry), () => []], 'session:/project': [Session, emptySession] };
    for (const [key, [schema, empty]] of Object.entries(formats)) {
      assert.deepEqual(await storeIn(memento(fixture), { key, schema, empty }).read(), fixture[key].value);
    }
    assert.deepEqual(warnings, []);
  });

  describe('the chat', () => {
    function chatIn(state) {
      const messages = [];
      const store = storeIn(state, { schema: z.array(Entry) });
      const history = new ChatHistory(store, (message) => messages.push(message), assert.ifError);
      const send = (text) => history.addTurn({ text, attachments: [] });
      const prompts = () => history.turns().map(({ card }) => card.prompt);
      return { history, messages, send, prompts };
    }

    it("shows each window the other's cards, updates and removals", async () => {
      const [one, two] = [chatIn(memento()), chatIn(memento())];
      const [first] = [one.send('first'), two.send('second')];
      for (const { history } of [one, two, one]) await history.sync();
      assert.deepEqual([one.prompts().sort(), two.prompts().sort()], Array(2).fill(['first', 'second']));

      one.history.updateTurn(first, { phase: 'finished' });
      for (const { history } of [one, two]) await history.sync();
      assert.equal(two.messages.at(-1).card.phase, 'finished');

      two.history.remove(first);
      for (const { history } of [two, one]) await history.sync();
      assert.deepEqual(one.messages.at(-1), { type: 'removeCard', cardId: first });
    });

    it('keeps a change that is made while it is saving', async () => {
      const state = memento();
      const chat = chatIn(state);
      const id = chat.send('first');
      const saving = chat.history.sync();
      await null;
      chat.history.updateTurn(id, { phase: 'running' });
      await saving;
      assert.equal(chat.history.turn(id).card.phase, 'running');
      await chat.history.sync();
      assert.equal(state.values.list.value[0].card.phase, 'running');
    });

    it('keeps the latest 1,000 cards, and fewer when prompts are huge', async () => {
      const chat = chatIn(memento());
      for (let turn = 1; turn <= 1005; turn++) chat.send(`turn ${turn}`);
      await chat.history.sync();
      assert.deepEqual([chat.prompts().length, chat.prompts()[0]], [1000, 'turn 6']);
      for (const letter of 'abc') chat.send(letter.repeat(3_000_000));
      await chat.history.sync();
      assert.deepEqual(
        chat.prompts().map((prompt) => prompt[0]),
        ['b', 'c'],
      );
    });
  });
});
