import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { endedWith } from '../../src/agents/events';
import { outcomeOf } from '../../src/agents/observed-turn';
import { deleteSession, listSessions } from '../../src/session/history';
import { sessionFile, turnFile } from '../../src/session/layout';
import { findSession, startSession, updateSession } from '../../src/session/store';
import { goBackTo } from '../../src/session/threads';
import { readLedger } from '../../src/telemetry/log/ledger';
import { addLateReading } from '../../src/turn/late-reading';
import { beginTurn } from '../../src/turn/life/begin';
import { move } from '../../src/turn/life/feed';
import { earlierReplies } from '../../src/turn/life/outcome';
import { runTurn } from '../../src/turn/life/run';
import { openRefs } from '../../src/turn/turn-store';
import { createProject, usageOf } from './project';

describe('the path of a turn', () => {
  let project;
  beforeEach(() => {
    project = createProject();
  });
  afterEach(() => project.remove());

  const logged = async () => (await readLedger(project.checkout.stateFolder, 30)).entries;

  it("logs how many requests carried its thread, which a subagent's do not", async () => {
    const request = (id, parent?) => ({ id, at: 1, usage: usageOf(10), tier: null, parent });
    const requests = [request('a'), request('b', 'subagent'), request('c')];
    await project.play('Add paging', { work: (turn) => project.tell(turn, { kind: 'usage', requests }) });
    assert.equal((await logged())[0].requests, 2);
  });

  it('has one id and one session id in the store and in the log, from the first turn on', async () => {
    const turn = await project.play('Add paging');
    const session = await project.session();
    const [event] = await logged();
    assert.deepEqual([event.id, event.sessionId], [turn.id, session.id]);
    assert.deepEqual([session.title, session.records[0].turnId, openRefs(project.store)], ['Add paging', turn.id, []]);
  });

  it('counts a turn once when it is finished again', async () => {
    const turn = await project.play('Add paging');
    await project.finish(turn, { threadId: turn.run.threadId, usage: usageOf(3_000_000), lastMessage: 'Later.' });
    const { totals, records, lastMessage } = await project.session();
    assert.deepEqual([totals.turns, totals.costUsd, records.length, lastMessage], [1, 3, 1, 'Later.']);
    assert.equal((await logged()).length, 1);
  });

  it('goes on with a task under the same constraints, whatever the words of the button say', async () => {
    await project.play('Never edit package.json. Never edit LICENSE.md.');
    const task = await project.play('Update package.json to add a lint script. For now, do not touch docs/.');
    const next = await project.play('Edit LICENSE.md', { continues: task.id, agent: 'codex' });
    const texts = (constraints) => constraints.map(({ text }) => text);
    const whole = next.run.constraints.filter(({ lifted }) => !lifted);
    assert.deepEqual(texts(whole), ['Never edit LICENSE.md', 'For now, do not touch docs/']);
    assert.deepEqual(texts(next.effects.lifted), ['Never edit package.json']);
  });

  it('finishes in the session that it began in', async () => {
    const turn = await project.play('Add paging', { work: () => startSession(project.store) });
    const [current, earlier] = [await project.session(), await project.session(turn.sessionId)];
    assert.deepEqual([current.records, current.threads], [[], []]);
    assert.deepEqual([earlier.records.length, earlier.threads.length], [1, 1]);
    assert.equal(project.entries(turn.sessionId)[0].phase, 'finished');
  });

  it('does not bring back a session that was deleted meanwhile', async () => {
    const turn = await project.play('Add paging', { work: ({ sessionId }) => deleteSession(project.store, sessionId) });
    assert.equal(findSession(project.store, turn.sessionId), null);
    assert.deepEqual(
      (await listSessions(project.store)).map(({ turns }) => turns),
      [0],
    );
  });

  it('gives a turn its own thread, with the memory, while another has the usual one', async () => {
    const { run } = await project.play('Add paging');
    const [first, second] = await Promise.all([project.begin('Add sorting'), project.begin('Add filters')]);
    const [resumed, fresh] = first.run.resume ? [first, second] : [second, first];
    assert.deepEqual([resumed.run.resume, resumed.context, fresh.run.resume], [run.threadId, null, null]);
    assert.match(fresh.context, /User: Add paging\nAgent: Done\./);
    assert.match(fresh.notes[0], /in use elsewhere/);
  });

  it('does not resume a thread that a live agent has open, unless that agent is its own', async () => {
    const { threadId } = (await project.play('Add paging')).run;
    const status = { pid: process.pid, sessionId: threadId, startedAt: 1, status: 'idle', statusUpdatedAt: 1 };
    project.write({ [`.claude/sessions/${process.pid}.json`]: JSON.stringify(status) }, project.home);
    assert.equal((await project.play('Add sorting')).run.resume, null);
    const own = await project.play('Add filters', { liveThread: threadId });
    assert.equal(own.run.resume, threadId);
    assert.match(own.context, /outside this thread.*User: Add sorting/s);
    assert.doesNotMatch(own.context, /Add paging/);
  });

  it('goes back to its usual thread after a turn that had to take another, and tells it what it missed', async () => {
    const { threadId } = (await project.play('Add paging')).run;
    const status = { pid: process.pid, sessionId: threadId, startedAt: 1, status: 'idle', statusUpdatedAt: 1 };
    project.write({ [`.claude/sessions/${process.pid}.json`]: JSON.stringify(status) }, project.home);
    const beside = await project.play('Add sorting');
    assert.equal((await project.play('Add search')).run.resume, beside.run.threadId);
    project.lose(join(project.home, '.claude/sessions'));
    const next = await project.play('Add filters');
    assert.equal(next.run.resume, threadId);
    assert.match(next.context, /outside this thread.*User: Add sorting.*User: Add search/s);
  });

  it('keeps both replies of an agent that was sent back, on the turn and in memory', async () => {
    for (const by of ['hook', 'prompt']) {
      const work = async (turn, taken) => {
        const first = { ...outcomeOf([], 'finished'), ...taken, taken: true, lastMessage: `The answer, by ${by}.` };
        if (by === 'prompt') await project.tell(turn, endedWith('claude', first));
        await move(project.store, turn, { kind: 'sentBack', by, reply: first.lastMessage });
      };
      const turn = await project.play('Explain it', { work, outcome: { promptId: null, lastMessage: 'Put back.' } });
      assert.deepEqual([earlierReplies(turn), turn.lastMessage], [[`The answer, by ${by}.`], 'Put back.']);
      assert.equal((await project.session()).lastMessage, `The answer, by ${by}.\n\nPut back.`);
    }
    assert.match(
      (await project.play('Go on', { agent: 'codex' })).context,
      /Agent: The answer, by prompt\.\n\nPut back\./,
    );
  });

  it('tells a thread again what it may never have received', async () => {
    await project.play('Add paging');
    await project.play('Add sorting', { agent: 'codex' });
    const failure = { status: 'failed', usage: [], lastMessage: null };
    assert.match((await project.play('Add filters', { outcome: failure })).context, /Add sorting/);
    assert.match((await project.play('Add filters')).context, /Add sorting/);
    assert.equal((await project.play('Add search')).context, null);
  });

  it('keeps a small Codex thread, rolls a large one over, and can go back to it', async () => {
    const codex = { agent: 'codex' };
    const { threadId } = (await project.play('Add paging', codex)).run;
    const large = { ...codex, outcome: { contextTokens: 70_000 } };
    assert.equal((await project.play('Add sorting', large)).run.resume, threadId);
    const rolled = await project.play('Add filters', codex);
    assert.deepEqual([rolled.run.resume, rolled.rollover.from, rolled.rollover.tokensBefore], [null, threadId, 70_000]);
    assert.match(rolled.context, /User: Add paging.*User: Add sorting/s);

    await updateSession(project.store, rolled.sessionId, (session) => goBackTo(session, threadId));
    const back = await project.play('Add search', large);
    assert.equal(back.run.resume, threadId);
    assert.match(back.context, /User: Add filters/);
    assert.equal((await project.play('Add export', codex)).run.resume, threadId);
  });

  it('hands the other agent a long failed task whole, after the older reply and marked unfinished', async () => {
    await project.play('Add paging', { outcome: { lastMessage: 'Paging is in.' } });
    const task = `${'Some background. '.repeat(500)}Now add sorting.`;
    await project.play(task, { outcome: { status: 'failed', lastMessage: null } });
    const { context } = await project.play('continue', { agent: 'codex' });
    assert.ok(context.includes(`Agent: Paging is in.\n\nUser: ${task}\nThis turn is unfinished (failed).\n</`));
  });

  it('resumes nothing in bounded memory, and leaves a thread on request', async () => {
    await project.play('Add paging');
    assert.equal((await project.play('Add sorting', { memory: 'bounded' })).run.resume, null);
    assert.equal((await project.play('Add filters', { wants: { freshThread: true } })).run.resume, null);
  });

  it('sends a typed command to the current thread with no context, and keeps it out of memory', async () => {
    const { threadId } = (await project.play('Add paging. Never touch package.json.')).run;
    const command = await project.play('/compact', { memory: 'bounded', outcome: { compactions: 1 } });
    assert.deepEqual([command.run.resume, command.context], [threadId, null]);
    assert.equal((await project.session()).totals.turns, 1);
    // No hook has repeated the constraints after the compaction.
    assert.match((await project.play('Add sorting')).context, /- Never touch package\.json/);
  });

  it('writes one turn and a bounded session, however long the chat', async () => {
    const { sessionId, id } = await project.play('Step 00');
    const sizeOf = (name) => statSync(join(project.store.folder, name)).size;
    for (let step = 1; step < 52; step++) await project.play(`Step ${String(step).padStart(2, '0')}`);
    const before = sizeOf(sessionFile(sessionId));
    const written = [];
    Object.assign(project.checkout, project.newCheckout({ onWrite: (name) => written.push(name) }));
    const last = await project.play('Step 52');
    assert.ok(Math.abs(sizeOf(sessionFile(sessionId)) - before) < 50);
    assert.deepEqual([...new Set(written.filter((name) => name.includes('/turns/')))], [turnFile(sessionId, last.id)]);
    assert.ok(sizeOf(turnFile(sessionId, id)) > 0);
  });

  it('loses only a turn that is damaged', async () => {
    const [first, second] = [await project.play('Add paging'), await project.play('Add sorting')];
    writeFileSync(join(project.store.folder, turnFile(first.sessionId, first.id)), '{"v":2,"kind":"tu');
    assert.deepEqual(
      project.entries(first.sessionId).map(({ id }) => id),
      [second.id],
    );
    assert.match(project.warnings[0], /is damaged, and is left out/);
    assert.match((await project.play('Add filters', { agent: 'codex' })).context, /- Add paging\n.*User: Add sorting/s);
  });

  it('holds no prompt back when nothing can be saved', async () => {
    mkdirSync(project.checkout.stateFolder, { recursive: true });
    writeFileSync(project.store.folder, '');
    const checkout = project.newCheckout({ keepsUnsaved: true });
    const decided = await project.decided('Add paging', { sessionId: 'one' });
    const turn = await beginTurn(checkout, decided, { agent: 'claude', cwd: project.project, memory: 'auto' });
    assert.equal(turn.phase, 'running');
    assert.match(project.warnings.join(), /Cannot save to/);
    assert.ok(!readdirSync(checkout.stateFolder).includes('sessions'));
  });

  it('takes in a reading that comes after the turn has ended, with its cost', async () => {
    const decided = await project.decided('and der Rest. Lass package.json in Frieden');
    const outcome = { ...outcomeOf([], 'finished'), taken: true, threadId: 'one', usage: usageOf(0) };
    const launch = async (_, onEvent) => {
      onEvent(endedWith('claude', outcome));
      return outcome;
    };
    const runner = { agent: { id: 'claude' }, cwd: project.project, memory: 'auto', checking: {}, launch };
    const result = await runTurn(project.checkout, decided, runner);
    const late = {
      ...decided.decision,
      spec: { ...decided.decision.spec, memory_record: 'Did the rest' },
      proposal: {
        rules: [{ quote: 'Lass package.json in Frieden', lasts: 'always', paths: ['package.json'], commands: [] }],
        lifts: [],
      },
      smallModel: { model: 'test-model', billing: 'api', milliseconds: 5000, usage: usageOf(2_000_000)[0] },
    };
    await addLateReading(project.checkout, result.turn, late);
    const { records, constraints, totals } = await project.session();
    assert.deepEqual([records.map(({ summary }) => summary), totals.costUsd], [['Did the rest'], 2]);
    assert.equal(totals.milliseconds, result.event.milliseconds);
    assert.deepEqual(constraints[0].forbids.paths, ['package.json']);
  });
});
