import assert from 'node:assert/strict';
import fc from 'fast-check';
import { endedWith } from '../../src/agents/events';
import { outcomeOf } from '../../src/agents/observed-turn';
import { openMarker } from '../../src/session/layout';
import { makeCurrent, openCurrent, point, startSession } from '../../src/session/store';
import { readLedger } from '../../src/telemetry/log/ledger';
import { observePrompt } from '../../src/turn/life/observe';
import { endOrphans, finishAnnounced, NEVER_SENT } from '../../src/turn/life/recovery';
import { isRunning } from '../../src/turn/turn';
import { addTurn, openRefs, openTurns, readTurn, updateTurn } from '../../src/turn/turn-store';
import { THIS_PROCESS } from '../../src/workspace/owner';
import { createProject, DEAD, usageOf } from './project';

const kill = ({ store }, turn, agentProcess = DEAD) =>
  updateTurn(store, turn, ({ run }) => ({ owner: DEAD, run: { ...run, agentProcess } }));

const store = (project, turn) => project.store.locked(() => addTurn(project.store, turn));

const sight = (project, seen) =>
  observePrompt(project.newCheckout(), {
    ...{ agent: 'claude', launch: null, isUsers: true, cwd: project.project, seenBy: 'hook', at: Date.now() },
    kind: 'taken',
    agentProcess: THIS_PROCESS,
    ...seen,
  });

describe('a follow-up on its way to a running agent', () => {
  let project;
  afterEach(() => project.remove());

  it('is not taken for a prompt that gets there first', async () => {
    project = createProject();
    const launch = await project.play('Add paging', { source: 'editor' });
    const ours = await project.begin('Then document\r\nit', { source: 'editor' });
    const seen = { launch, threadId: launch.run.threadId };
    const { turn: other } = await sight(project, { ...seen, promptId: 'early', prompt: 'Call it pages' });
    const { turn } = await sight(project, { ...seen, promptId: 'ours', prompt: 'Then document\nit\n\nContext' });
    assert.deepEqual([other.prompt, turn.id, turn.run.prompts[0].id], ['Call it pages', ours.id, 'ours']);
    assert.equal(project.entries(ours.sessionId).length, 3);
  });
});

describe('a turn whose owner has died', () => {
  let project;
  beforeEach(() => {
    project = createProject();
  });
  afterEach(() => project.remove());

  it('is finished from the transcript, with its files, usage and memory', async () => {
    const turn = await project.begin('Add paging');
    project.transcribe(await project.take(turn), 'Add paging', 'Paging is in.', 2_000_000);
    await kill(project, turn);
    const [ended] = await endOrphans(project.newCheckout());
    assert.deepEqual(
      [ended.id, ended.phase, ended.lastMessage, ended.changes.files],
      [turn.id, 'finished', 'Paging is in.', []],
    );
    const { totals, lastMessage } = await project.session();
    assert.deepEqual([totals.turns, totals.costUsd, lastMessage], [1, 2, 'Paging is in.']);
    assert.deepEqual(await endOrphans(project.newCheckout()), []);
  });

  it('is left alone while its agent is still at work', async () => {
    const turn = await project.begin('Add paging');
    const taken = await project.take(turn);
    project.transcribe(taken, 'Add paging', null);
    await kill(project, turn, THIS_PROCESS);
    assert.deepEqual(await endOrphans(project.checkout), []);
    project.transcribe(taken, null);
    assert.equal((await endOrphans(project.checkout))[0].phase, 'finished');
  });

  it('is interrupted if its agent died too', async () => {
    const turn = await project.begin('Add paging');
    project.transcribe(await project.take(turn), 'Add paging', null);
    await kill(project, turn);
    assert.equal((await endOrphans(project.checkout))[0].phase, 'interrupted');
    assert.match(
      (await project.play('continue', { agent: 'codex' })).context,
      /User: Add paging\nThis turn is unfinished/,
    );
  });

  it('is kept as not sent if no agent took it, and is held if it was still in line', async () => {
    await kill(project, await project.begin('Add paging'));
    await store(project, await project.decided('Add sorting', { phase: 'queued', owner: DEAD }));
    const ended = await endOrphans(project.checkout);
    assert.deepEqual(ended.map(({ prompt, phase, error }) => [prompt, phase, error]).sort(), [
      ['Add paging', 'unsent', NEVER_SENT],
      ['Add sorting', 'held', null],
    ]);
    assert.equal((await project.session()).totals.turns, 0);
  });

  it('is not sent, although its thread is open in an idle agent, if its window went before it had a terminal', async () => {
    const { threadId } = (await project.play('Add paging', { source: 'editor' })).run;
    const turn = await project.begin('Add sorting', { source: 'editor', liveThread: threadId });
    await kill(project, turn, THIS_PROCESS);
    assert.deepEqual(
      (await endOrphans(project.checkout)).map(({ phase, error }) => [phase, error]),
      [['unsent', NEVER_SENT]],
    );
  });

  it('is not confused with a later process of the same id', async function () {
    if (process.platform !== 'linux') this.skip();
    await store(project, await project.decided('Add paging', { phase: 'queued', owner: `${process.pid}-1` }));
    await store(project, await project.decided('Add sorting', { phase: 'queued' }));
    assert.deepEqual(
      (await endOrphans(project.checkout)).map(({ prompt }) => prompt),
      ['Add paging'],
    );
  });

  it('leaves no marker behind if it was never stored', async () => {
    await project.store.locked(() => point(project.store, openMarker('one', 'two'), 'two'));
    await endOrphans(project.checkout);
    assert.deepEqual(openRefs(project.store), []);
  });

  it('gets its usage later if a hook ended it before the transcript did', async () => {
    const taken = { threadId: 'by-hand', promptId: 'one' };
    const { turn } = await sight(project, { ...taken, prompt: 'Add paging' });
    project.transcribe(taken, 'Add paging', null);
    const told = endedWith('claude', { ...outcomeOf([], 'finished'), ...taken, lastMessage: 'Done.' });
    const early = await finishAnnounced(project.checkout, turn, { ...told, basis: 'announced' }, []);
    assert.equal(early.phase, 'finished');
    project.transcribe(taken, null, 'Done.', 4_000_000);
    await endOrphans(project.checkout);
    const { totals } = await project.session();
    assert.deepEqual([totals.turns, totals.costUsd, openRefs(project.store)], [1, 4, []]);
  });
});

describe('interleaved begins, finishes, crashes and session changes', () => {
  const step = fc.record({
    kind: fc.constantFrom(
      'begin',
      'begin',
      'byHand',
      'finish',
      'finish',
      'crash',
      'crashEarly',
      'recover',
      'new',
      'switch',
    ),
    pick: fc.nat(10),
  });

  async function run(project, rounds) {
    const sessions = [await openCurrent(project.store)];
    /** By prompt: the session that it must end in, and its tokens, or null if no agent took it. */
    const expected = new Map();
    const running = [];
    let count = 0;

    async function begin(isTaken) {
      const [prompt, tokens] = [`Task ${++count}`, count * 1000];
      const turn = await project.begin(prompt);
      expected.set(prompt, { sessionId: turn.sessionId, tokens: isTaken ? tokens : null });
      if (!isTaken) return kill(project, turn);
      const taken = await project.take(turn);
      // The hooks of both scopes see it too.
      const seen = { ...taken, prompt, launch: turn };
      await Promise.all([sight(project, seen), sight(project, seen)]);
      return running.push({ turn, taken, tokens });
    }

    async function byHand() {
      const [prompt, tokens] = [`Task ${++count}`, count * 1000];
      const taken = { threadId: `hand-${count}`, promptId: `hand-prompt-${count}` };
      const [{ turn }, other] = await Promise.all([1, 2].map(() => sight(project, { ...taken, prompt })));
      assert.equal(other.turn.id, turn.id);
      expected.set(prompt, { sessionId: turn.sessionId, tokens });
      running.push({ turn, taken, tokens });
    }

    async function end(pick, crashes) {
      const [one] = running.splice(pick % Math.max(1, running.length), 1);
      if (!one) return;
      const { turn, taken, tokens } = one;
      project.transcribe(taken, turn.prompt, `Did ${turn.prompt}`, tokens);
      if (crashes) await kill(project, turn);
      else await project.finish(turn, { ...taken, usage: usageOf(tokens), lastMessage: `Did ${turn.prompt}` });
    }

    const act = ({ kind, pick }) =>
      ({
        begin: () => begin(true),
        crashEarly: () => begin(false),
        byHand,
        finish: () => end(pick, false),
        crash: () => end(pick, true),
        recover: () => endOrphans(project.newCheckout()),
        new: async () => sessions.push((await startSession(project.store)).id),
        switch: () => makeCurrent(project.store, sessions[pick % sessions.length]),
      })[kind]();

    for (const round of rounds) {
      await Promise.all(round.map(act));
      const threads = openTurns(project.store)
        .filter(isRunning)
        .flatMap(({ run }) => run.threadId ?? run.resume ?? []);
      assert.equal(new Set(threads).size, threads.length, 'two turns share a thread');
    }
    while (running.length > 0) await end(0, true);
    await Promise.all([1, 2].map(() => endOrphans(project.newCheckout())));
    return { sessions, expected };
  }

  it('loses, doubles and misfiles no turn', async () => {
    const rounds = fc.array(fc.array(step, { minLength: 1, maxLength: 3 }), { minLength: 4, maxLength: 8 });
    const property = fc.asyncProperty(rounds, async (steps) => {
      const project = createProject();
      try {
        const { sessions, expected } = await run(project, steps);
        for (const sessionId of sessions) {
          const own = [...expected].filter(([, each]) => each.sessionId === sessionId);
          const taken = own.filter(([, { tokens }]) => tokens !== null);
          const turns = project.entries(sessionId);
          assert.deepEqual(
            turns.map(({ prompt, phase, lastMessage }) => [prompt, phase, lastMessage]).sort(),
            own
              .map(([prompt, { tokens }]) =>
                tokens ? [prompt, 'finished', `Did ${prompt}`] : [prompt, 'unsent', null],
              )
              .sort(),
          );
          const { records, totals } = await project.session(sessionId);
          assert.deepEqual(records.map(({ summary }) => summary).sort(), taken.map(([prompt]) => prompt).sort());
          assert.ok(
            records.every(
              ({ turnId, summary }) => readTurn(project.store, { sessionId, id: turnId }).prompt === summary,
            ),
          );
          assert.equal(totals.turns, taken.length);
          assert.equal(
            Math.round(totals.costUsd * 1e6),
            taken.reduce((sum, [, { tokens }]) => sum + tokens, 0),
          );
        }
        const events = (await readLedger(project.checkout.stateFolder, 30)).entries;
        assert.deepEqual(
          events.map(({ prompt, sessionId, agentUsage }) => [prompt, sessionId, agentUsage[0].inputTokens]).sort(),
          [...expected]
            .flatMap(([prompt, { sessionId, tokens }]) => (tokens ? [[prompt, sessionId, tokens]] : []))
            .sort(),
        );
        assert.deepEqual([openRefs(project.store), project.warnings], [[], []]);
      } finally {
        project.remove();
      }
    });
    await fc.assert(property, { seed: 12, numRuns: Number(process.env.RUNS ?? 12) });
  });
});

describe('a wake-up just ahead of our prompt', () => {
  it('reopens no earlier turn, and leaves the prompt to its own', async () => {
    const project = createProject();
    try {
      const { threadId } = (await project.play('Start the server')).run;
      const turn = await project.begin('Add paging', { liveThread: threadId });
      const seen = { threadId, launch: turn };
      const wakeUp = await sight(project, { ...seen, promptId: 'news', prompt: '<task-notification>', isUsers: false });
      const prompt = await sight(project, { ...seen, promptId: 'ours', prompt: 'Add paging' });
      assert.deepEqual([wakeUp.turn, prompt.turn.id, prompt.turn.run.prompts[0].id], [null, turn.id, 'ours']);
    } finally {
      project.remove();
    }
  });
});

describe('a rollover in the running agent', () => {
  it('is one turn, although a hook sees its new thread first', async () => {
    const project = createProject();
    const start = { cwd: project.project, launchedAt: 0, thread: null, messageDigest: null, slashCommand: false };
    const sentTo = (turn, id, followUp) => {
      const terminal = { v: 1, agent: 'claude', start: { ...start, id }, parent: '', args: [], choices: {}, followUp };
      return updateTurn(project.store, turn, ({ run }) => ({ run: { ...run, terminal } }));
    };
    try {
      const [here, elsewhere] = [crypto.randomUUID(), crypto.randomUUID()];
      const followUp = { id: crypto.randomUUID(), sentAt: 0, digest: '' };
      const launch = await sentTo(await project.play('Add paging'), here);
      const fresh = { source: 'editor', wants: { freshThread: true } };
      await sentTo(await project.begin('In another window', fresh), elsewhere, followUp);
      const turn = await sentTo(await project.begin('yes', fresh), here, followUp);
      const seen = await sight(project, { threadId: 'fresh', launch, promptId: 'ours', prompt: 'yes\n\nThe carry' });
      assert.deepEqual([seen.turn.id, seen.turn.run.threadId, seen.isNew], [turn.id, 'fresh', false]);
    } finally {
      project.remove();
    }
  });
});

describe('a prompt that holds a secret', () => {
  it('is one turn with no steering, whichever observers see it', async () => {
    const project = createProject();
    try {
      const prompt = 'Log in with password=hunter2hunter2 and look';
      for (const promptId of ['one', null]) {
        const seen = { threadId: `thread-${promptId}`, promptId, prompt };
        for (const seenBy of ['driver', 'hook', 'hook']) await sight(project, { ...seen, seenBy });
      }
      const turns = project.entries(await openCurrent(project.store));
      assert.deepEqual(
        turns.map(({ prompt, steering }) => [prompt, steering]),
        Array(2).fill(['Log in with password=[redacted] and look', []]),
      );
    } finally {
      project.remove();
    }
  });
});
