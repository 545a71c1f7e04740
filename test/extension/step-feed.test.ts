import assert from 'node:assert/strict';
import { StepFeed } from '../../src/extension/chat/steps/feed';
import { commandStep, step } from '../e2e/view/support/cards';

const LIST = { cardId: 'card', parent: null };

function feedOf(steps, tasksBefore = []) {
  const sent = [];
  const source = { follow: () => () => steps, cwdOf: () => '/project', tasksBefore: () => tasksBefore };
  return { sent, feed: new StepFeed(source, (news) => sent.push(news)) };
}

describe('the feed of steps', () => {
  it('sends only the rows in sight, and each only when it changes', () => {
    const steps = Array.from({ length: 2000 }, (_, index) => commandStep(`make ${index}`));
    const { feed, sent } = feedOf(steps);
    feed.show(LIST, 0);
    feed.show(LIST, 3);
    feed.update('card');
    steps.push(commandStep('make last', { endedAt: null, exitCode: null }));
    feed.update('card');
    steps[2000] = { ...steps[2000], endedAt: 3, exitCode: 2 };
    feed.update('card');
    feed.show(LIST, null);
    steps.push(commandStep('make unseen'));
    feed.update('card');
    assert.deepEqual(
      sent.map(({ rows }) => rows.map(([index]) => index)),
      [[], [1997, 1998, 1999], [2000], [2000]],
    );
    assert.equal(sent.at(-1).summary, '2,001 commands, 1 failed');
  });

  it('folds commands that only read, but none that failed', () => {
    const failed = commandStep('cat c.ts', { exitCode: 1 });
    const { feed, sent } = feedOf([commandStep('cat a.ts'), commandStep('sed -n 1,9p b.ts'), failed]);
    feed.show(LIST, 9);
    assert.deepEqual(
      sent[0].rows.map(([, row]) => row.reads ?? row.step),
      ['a.ts, b.ts', failed],
    );
  });

  it('names a task that an earlier turn added', () => {
    const update = step('tasks', { tasks: [{ id: '1', text: null, status: 'done' }], isWhole: false });
    const { feed, sent } = feedOf([update], [{ id: '1', text: 'Rename it', status: 'pending' }]);
    feed.show(LIST, 9);
    assert.deepEqual(sent[0].tasks, [{ id: '1', text: 'Rename it', status: 'done' }]);
  });
});
