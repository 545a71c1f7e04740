import assert from 'node:assert/strict';
import { standingIn } from '../../src/session/constraints/standing';
import { adoptHandoff, composeHandoff } from '../../src/session/handoff/compose';
import { saidIn } from '../../src/session/handoff/said';
import { updateSession } from '../../src/session/store';
import { leaveThreads } from '../../src/session/threads';
import { exchangeReader } from '../../src/turn/exchange';
import { readTurn } from '../../src/turn/turn-store';
import { createUndoProject } from './stand-in';

describe('going back to before a turn', () => {
  let project;
  beforeEach(() => {
    project = createUndoProject({ files: { a: 'start\n' } });
  });
  afterEach(() => project.remove());

  const rules = async () => standingIn(await project.session()).map(({ text }) => text);
  const isRewound = (turn) => readTurn(project.store, turn).isRewound ?? false;
  async function restart() {
    await updateSession(project.store, (await project.session()).id, (session) => {
      const said = saidIn(session, exchangeReader(project.store, session.id));
      const { handoff, generated } = composeHandoff(session, said, null);
      return leaveThreads(
        adoptHandoff(session, { content: handoff, generated, source: 'a restart', covers: session.totals.turns }),
      );
    });
  }

  it('takes the rules that those turns added, and Redo brings them back', async () => {
    await project.turn('Never edit vendor/lib.js.', 'echo 1 > a');
    const second = await project.turn('Never edit package.json.', () => {});
    await project.turn('Go on', 'echo 3 > a');
    const { summary } = await project.undo({ turnId: second.id, withLater: true });
    assert.equal(summary, 'Undid 1 file of “Go on”. 1 constraint no longer holds.');
    assert.deepEqual(
      [await rules(), project.read('a'), isRewound(second)],
      [['Never edit vendor/lib.js'], '1\n', false],
    );
    await project.redo();
    assert.deepEqual([(await rules()).length, project.read('a')], [2, '3\n']);
  });

  it('rewinds files, rules and the conversation, also past a restart, and all of it comes back', async () => {
    await project.turn('Add the parser', 'echo 1 > a');
    const wrong = await project.turn('Use a regular expression. Never edit package.json.', 'echo 2 > a');
    await restart();
    const last = await project.turn('Why is it slow?', () => {});
    const before = await project.session();

    await project.undo({ turnId: wrong.id, rewind: true });
    assert.deepEqual([project.read('a'), await rules(), isRewound(wrong), isRewound(last)], ['1\n', [], true, true]);
    await assert.rejects(project.undo({ turnId: wrong.id, rewind: true }), /already left the conversation/);
    const next = await project.begin('Use a grammar');
    assert.equal(next.run.resume, null);
    assert.match(next.context, /User: Add the parser\nAgent: Reply to: Add the parser/);
    assert.doesNotMatch(next.context, /regular expression|slow|package\.json/);

    await project.redo({ turnId: last.id });
    const { records, threads, handoff, lastMessage } = await project.session();
    assert.deepEqual([project.read('a'), (await rules()).length, isRewound(wrong)], ['2\n', 1, false]);
    assert.deepEqual(
      JSON.parse(JSON.stringify([records, threads, handoff, lastMessage])),
      JSON.parse(JSON.stringify([before.records, before.threads, before.handoff, before.lastMessage])),
    );
    await assert.rejects(project.redo(), /no undo to redo/);
  });

  it('gives a fresh thread the turns that come back after the user has gone on', async () => {
    const wrong = await project.turn('Ask about caching', () => {});
    await project.undo({ turnId: wrong.id, rewind: true });
    await project.turn('Ask about paging', () => {});
    await project.redo();
    assert.match((await project.begin('And now?')).context, /User: Ask about caching.*User: Ask about paging/s);
  });

  it('tells the agent that work is back, when a restart had written it down as gone', async () => {
    await project.turn('Add paging', 'echo turn > a');
    await project.undo();
    await restart();
    await project.redo();
    const { context } = await project.begin('What now?');
    assert.match(context, /brought back by the user, so in the files again: Add paging/);
    assert.doesNotMatch(context, /no longer in the files/);
  });
});
