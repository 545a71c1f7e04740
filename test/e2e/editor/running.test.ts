import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/wait';
import { queuedInClaude } from '../agents/set-up';
import { button, openChat, reaches } from './support/chat';
import { useJourney } from './support/journey';

const RATE_LIMIT = {
  status: 429,
  body: JSON.stringify({ type: 'error', error: { type: 'rate_limit_error', message: 'Too many requests' } }),
};

describe('the card of a running turn', () => {
  const journey = useJourney({
    files: { 'src/retry.ts': 'export const delay = 100;\n', 'wait.sh': 'until [ -e ../go ]; do sleep 0.2; done\n' },
    agents: ['claude', 'codex'],
    settings: {
      'promptpilot.normalizer': 'heuristic',
      'promptpilot.claudeArgs': ['--permission-mode', 'manual', '--allowedTools', 'Write,Bash(sh wait.sh)'],
    },
  });
  const write = (path: string) => ({
    blocks: [
      { type: 'tool_use', name: 'Write', input: { file_path: join(journey.sandbox.project, path), content: '' } },
    ],
  });
  const everythingSent = () => journey.model.requests.map(({ raw }) => raw).join();

  it('shows what the agent does, and sends only the queued prompts that are left', async () => {
    const { chat, model, sandbox } = journey;
    const waiting = { type: 'tool_use', name: 'Bash', input: { command: 'sh wait.sh' } };
    model.script(write('src/limits.ts'), { blocks: [{ type: 'text', text: 'Now for the **checks**.' }, waiting] });
    const running = await chat.send('Add src/limits.ts and run the checks');
    await running.locator('code', { hasText: 'sh wait.sh' }).waitFor();
    await running.locator('strong', { hasText: 'checks' }).waitFor();
    await button(running.getByRole('list', { name: 'Steps' }), /^src\/limits\.ts/).waitFor();
    await running.getByRole('timer').waitFor();

    const removed = await chat.send('Export a minimum from src/retry.ts');
    const edited = await chat.send('Export a maximun from src/retry.ts');
    await reaches(edited, 'queued');

    await button(removed, 'Remove').click();
    await button(edited, 'Edit').click();
    await chat.boxHolds('Export a maximun from src/retry.ts');
    await waitFor('both cards to go', async () => (await chat.turns.count()) === 1);
    const corrected = await chat.send('Export a maximum from src/retry.ts');
    await reaches(corrected, 'queued');
    sandbox.write({ go: '' }, sandbox.root);
    await reaches(corrected, 'finished');
    await reaches(running, 'finished');
    assert.match(everythingSent(), /Export a maximum/);
    assert.doesNotMatch(everythingSent(), /Export a (minimum|maximun)/);
    assert.equal(await chat.turns.count(), 2);
  });

  it('shows words that are typed into the turn in the terminal, and adopts their rule', async () => {
    const { editor, sandbox } = journey;
    sandbox.write({ go: '' }, sandbox.root);
    const { card, release } = await journey.sendHeld('Sort the exports of src/retry.ts', { shell: 'sh wait.sh' });
    await editor.typeInTerminal('Also never edit LICENSE.md');
    await editor.terminalShows(/never edit LICENSE\.md/);
    await editor.pressInTerminal('Enter');
    await queuedInClaude(sandbox, 'Also never edit LICENSE.md');
    release();
    await reaches(card, 'finished');
    await card.getByRole('figure', { name: 'Sent during the turn' }).getByText('Also never edit LICENSE.md').waitFor();
    await card.getByText(/Kept for the session: .*never edit LICENSE\.md/).waitFor();
  });

  it('gives a hidden view a badge and one notification, and says what an approval asks', async () => {
    const { editor, sandbox } = journey;
    const { card, release } = await journey.sendHeld('Create approved.txt', { shell: 'touch approved.txt' });
    await reaches(card, 'running');
    await editor.showView('Explorer');
    release();

    const badge = editor.page.locator('.activitybar .action-item:has(a[aria-label^="PromptPilot"]) .badge-content');
    await badge.getByText('1').waitFor();
    const toast = editor.page.locator('.notification-toast', { hasText: 'Claude Code is waiting for you.' });
    await toast.waitFor();
    assert.equal(await editor.page.locator('.notification-toast', { hasText: 'Claude Code' }).count(), 1);
    await button(toast, 'Show').click();
    await badge.waitFor({ state: 'hidden' });

    journey.chat = await openChat(editor);
    await reaches(card, 'waiting');
    await editor.page.locator('.statusbar').getByText('Agent needs you').waitFor();
    assert.equal(await card.locator('.request pre').innerText(), 'touch approved.txt');
    const queued = await journey.chat.send('Describe approved.txt');
    await reaches(queued, 'queued');
    await button(queued, 'Remove').click();
    await button(card, 'Show terminal').click();
    await editor.answerInTerminal(/Do you want to proceed/, 'Enter');
    await reaches(card, 'finished');
    assert.ok(existsSync(join(sandbox.project, 'approved.txt')));
  });

  it('shows a rate limit as it happens, and hands the task to Codex and back', async () => {
    const { chat, model } = journey;
    const task = 'Move the delay of src/retry.ts into a file of its own, and document it';
    await journey.finish('Sort the exports of src/retry.ts. Also never edit LICENSE.md');
    model.script(write('src/pause.ts'), ...Array(50).fill(RATE_LIMIT));
    const card = await chat.send(task);
    await card.getByRole('heading', { name: 'Claude Code is retrying…' }).waitFor();
    await card.getByText(/Attempt \d/).waitFor();

    const inCodex = await chat.newCardAfter(() => button(card, /^Continue in Codex$/).click());
    await inCodex.getByRole('heading', { name: 'Codex failed' }).waitFor();
    const { url, userText } = model.requests.at(-1);
    assert.match(url, /responses/);
    for (const fact of [task, 'src/pause.ts', 'never edit LICENSE.md']) assert.ok(userText.includes(fact), userText);
    assert.equal(await button(card, /^Continue in/).count(), 0);

    model.clearScript();
    await reaches(await chat.newCardAfter(() => button(inCodex, 'Continue in Claude Code').click()), 'finished');
    assert.match(model.requests.at(-1).url, /messages/);
    assert.ok(model.requests.at(-1).userText.includes(task));
  });
});
