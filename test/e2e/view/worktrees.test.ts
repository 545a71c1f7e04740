import assert from 'node:assert/strict';
import { chatStatus, turn } from './support/cards';
import { openChat } from './support/chat';
import { button } from './support/controls';
import { assertLooksRight } from './support/looks';

const WORKTREE = {
  state: 'open',
  branch: 'promptpilot/1a2b3c4d',
  conflicts: [],
  canBeRestored: false,
  isThisWindow: false,
};
const row = (id, title, state, added, removed, hasWorktree) => ({ id, title, state, added, removed, hasWorktree });
const SESSIONS = [
  row('one', 'Add paging to the list of invoices, and test it', 'running', 0, 0, false),
  row('two', 'Fix the retry delay', 'waiting', 12, 3, true),
  row('three', 'Rename the logger', 'finished', 1204, 980, true),
];

describe('sessions side by side, in the view', () => {
  it('lists each with its state and lines, and asks for the one that is clicked', async () => {
    const work = { sessions: SESSIONS, worktree: { ...WORKTREE, conflicts: ['src/retry.ts', 'README.md'] } };
    const chat = await openChat({ cards: [turn({})], status: chatStatus({ session: { id: 'three' }, work }) });
    await assertLooksRight(chat, 'sessions-at-work');
    await button(chat.page, /Fix the retry delay waiting for you 12 lines added, 3 removed/).click();
    assert.equal((await chat.next('showSession')).id, 'two');
    await button(chat.page, 'README.md').click();
    assert.deepEqual((await chat.next('worktree')).request, { kind: 'resolve', path: 'README.md' });
  });

  it('offers a worktree beside a running turn, and a way back after a discard', async () => {
    const rival = { title: SESSIONS[0].title, mayBranch: true };
    const worktree = { ...WORKTREE, state: 'merged', canBeRestored: true };
    const chat = await openChat({ cards: [turn({})], status: chatStatus({ work: { rival, worktree } }) });
    await assertLooksRight(chat, 'worktree-offer');
    for (const name of ['New Session in a Worktree', 'Restore']) await button(chat.page, name).click();
    assert.deepEqual(
      [(await chat.next('worktree')).request.kind, (await chat.next('worktree')).request.kind],
      ['start', 'restore'],
    );
  });
});
