import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/wait';
import { button, openChat, reaches } from './support/chat';
import { useJourney } from './support/journey';

describe('a line of prompts across reloads and windows', () => {
  const journey = useJourney({
    files: { 'src/retry.ts': 'export const delay = 100;\n', 'serve.sh': 'touch ../began; sleep 300\n' },
    agents: ['claude'],
    settings: { 'promptpilot.normalizer': 'heuristic' },
  });
  const timesSent = (text) => JSON.stringify(journey.lastRequest().body.messages).split(text).length - 1;

  it('holds steering and the queue at Stop, and sends a prompt once across a reload at Enter', async () => {
    const { chat, model, sandbox } = journey;
    model.script({ shell: 'sh serve.sh' });
    const running = await chat.send('Start the server of src/retry.ts');
    await waitFor('the command', () => existsSync(join(sandbox.root, 'began')));
    await chat.box.fill('Call it pause instead');
    const steering = await chat.newCardAfter(() => button(chat.frame, 'Steer').click());
    const queued = await chat.send('Document the delay of src/retry.ts');
    await reaches(queued, 'queued');
    await button(running, 'Stop').click();
    for (const [card, phase] of [
      [running, 'interrupted'],
      [steering, 'held'],
      [queued, 'held'],
    ])
      await reaches(card, phase);
    await button(queued, 'Send').dblclick();
    await reaches(queued, 'finished');
    assert.deepEqual([model.requests.length, timesSent('Document the delay'), timesSent('Call it pause')], [2, 1, 0]);

    await chat.box.fill('Export a maximum from src/retry.ts');
    await chat.box.press('Enter');
    await journey.reload();
    const card = journey.chat.turns.filter({ hasText: 'Export a maximum' });
    const phase = await waitFor(
      'its end',
      async () => /^(finished|unsent)$/.exec(await card.getAttribute('data-phase'))?.[0],
    );
    assert.equal(timesSent('Export a maximum'), phase === 'finished' ? 1 : 0);
    await journey.chat.boxHolds('');
  });

  it('keeps a draft for each window, and moves an agent that needs approval to the window that is left', async () => {
    const { editor, model, sandbox } = journey;
    const other = await editor.openWindow({ folder: sandbox.project });
    const otherChat = await openChat(other);
    await journey.chat.box.fill('A draft of the first');
    await journey.chat.box.blur();
    await otherChat.box.fill('A draft of the second');
    await otherChat.box.blur();
    await journey.reload();
    await journey.chat.boxHolds('A draft of the first');

    const needsApproval = { shell: 'touch approved.txt' };
    const { release } = await journey.sendHeld('Create approved.txt', needsApproval);
    const card = otherChat.turns.filter({ hasText: 'Create approved.txt' });
    const queued = await otherChat.send('Describe approved.txt');
    await reaches(queued, 'queued');
    model.script(needsApproval);
    await editor.page.close({ runBeforeUnload: true });
    release();
    await card.getByText('the agent was moved to a terminal in this one').waitFor({ timeout: 120_000 });
    await other.answerInTerminal(/Do you want to proceed/, 'Enter');
    await reaches(card, 'finished');
    await reaches(queued, 'finished');
    assert.ok(existsSync(join(sandbox.project, 'approved.txt')));
    assert.deepEqual([timesSent('Create approved.txt'), timesSent('Describe approved.txt')], [1, 1]);
  });
});
