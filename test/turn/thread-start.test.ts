import assert from 'node:assert/strict';
import { withRemark } from '../../src/session/memory';
import { updateSession } from '../../src/session/store';
import { observePrompt } from '../../src/turn/life/observe';
import { sightThread } from '../../src/turn/thread-start';
import { createProject } from './project';

describe('a remark that is pending when a thread starts', () => {
  let project;
  beforeEach(() => {
    project = createProject();
  });
  afterEach(() => project.remove());

  const thread = { agent: 'claude', threadId: 'by-hand', launch: null };
  const start = (cause, isRepeat = false) =>
    sightThread(project.checkout, { ...thread, cause, isRepeat, maxBytes: 9500 });
  async function remark() {
    const { id } = await project.session();
    await updateSession(project.store, id, (session) => withRemark(session, 'The user undid a.'));
  }
  async function contextOfPrompt() {
    const typed = { kind: 'taken', seenBy: 'hook', promptId: 'one', prompt: 'Go on', isUsers: true, at: Date.now() };
    const { turn } = await observePrompt(project.checkout, { ...thread, ...typed, cwd: project.project });
    return turn.context;
  }

  for (const cause of ['resume', 'compaction']) {
    it(`is told once after a ${cause}, though the first answer to that was lost`, async () => {
      await start('fresh');
      await remark();
      await start(cause);
      const told = [(await start(cause, true)).context, await contextOfPrompt()];
      assert.equal(told.join().match(/The user undid a/g)?.length, 1);
    });
  }

  it('is not told to a fresh thread, which never knew the work', async () => {
    await remark();
    assert.deepEqual([(await start('fresh')).context, await contextOfPrompt()], [null, null]);
  });
});
