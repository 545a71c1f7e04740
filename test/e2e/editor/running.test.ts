import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/wait';
import { button, openChat, reaches } from './support/chat';
import { useJourney } from './support/journey';
import { assertLooksRight } from './support/looks';
import { heldReply } from './support/replies';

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
  let running;

  it('shows the command, the files so far, the text and the time', async () => {
    const { chat, model } = journey;
    const waiting = { type: 'tool_use', name: 'Bash', input: { command: 'sh wait.sh' } };
    model.script(write('src/limits.ts'), { blocks: [{ type: 'text', text: 'Now for the **checks**.' }, waiting] });
    running = await chat.send('Add src/limits.ts and run the checks');
    await running.locator('code', { hasText: 'sh wait.sh' }).waitFor();
    await running.locator('strong', { hasText: 'checks' }).waitFor();
    const file = button(running.getByRole('list', { name: 'Files so far' }), 'limits.ts');
    assert.equal(await file.getAttribute('title'), 'src/limits.ts');
    const time = await running.getByRole('timer').innerText();
    await waitFor('the time to move on', async () => (await running.getByRole('timer').innerText()) !== time);
  });

  it('lets queued prompts be edited and removed, and sends only what is left', async () => {
    const { chat, sandbox } = journey;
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
    const { chat, model, editor } = journey;
    const held = heldReply({ shell: 'sh wait.sh' });
    const requests = model.requests.length;
    model.script(held.respond);
    const card = await chat.send('Sort the exports of src/retry.ts');
    await waitFor('the request', () => model.requests.length > requests);
    await editor.typeInTerminal('Also never edit LICENSE.md');
    await waitFor('the typed text', async () => (await editor.terminalText()).includes('never edit LICENSE.md'));
    await editor.pressInTerminal('Enter');
    await waitFor('the agent to hold it', async () => /queued messages/.test(await editor.terminalText()));
    held.release();
    await reaches(card, 'finished');
    await card.getByRole('figure', { name: 'Sent during the turn' }).getByText('Also never edit LICENSE.md').waitFor();
    await card.getByText(/Kept for the session: .*never edit LICENSE\.md/).waitFor();
  });

  it('gives a hidden view a badge and one notification, and says what an approval asks', async () => {
    const { model, editor, sandbox } = journey;
    const held = heldReply({ shell: 'touch approved.txt' });
    model.script(held.respond);
    const card = await journey.chat.send('Create approved.txt');
    await reaches(card, 'running');
    await editor.showView('Explorer');
    held.release();

    const badge = editor.page.locator('.activitybar .action-item:has(a[aria-label^="PromptPilot"]) .badge-content');
    await badge.getByText('1').waitFor();
    const toast = editor.page.locator('.notification-toast', { hasText: 'Claude Code is waiting for you.' });
    await toast.waitFor();
    assert.equal(await editor.page.locator('.notification-toast', { hasText: 'Claude Code' }).count(), 1);
    await button(toast, 'Show').click();
    await badge.waitFor({ state: 'hidden' });

    journey.chat = await openChat(editor);
    await reaches(card, 'waiting');
    assert.equal(await card.locator('pre').innerText(), 'Bash: touch approved.txt');
    const queued = await journey.chat.send('Describe approved.txt');
    await reaches(queued, 'queued');
    await assertLooksRight(journey, 'approval');
    await button(queued, 'Remove').click();
    await editor.answerInTerminal(/Do you want to proceed/, 'Enter');
    await reaches(card, 'finished');
    assert.ok(existsSync(join(sandbox.project, 'approved.txt')));
  });

  it('shows a rate limit as it happens, and hands the task to Codex and back', async () => {
    const { chat, model } = journey;
    const task = 'Move the delay of src/retry.ts into a file of its own, and document it';
    model.script(write('src/pause.ts'), ...Array(50).fill(RATE_LIMIT));
    const card = await chat.send(task);
    await card.getByRole('heading', { name: 'Claude Code is retrying…' }).waitFor();
    await card.getByText(/Attempt \d/).waitFor();
    await assertLooksRight(journey, 'limit');

    const inCodex = await chat.newCardAfter(() => button(card, /^Continue in Codex$/).click());
    await inCodex.getByRole('heading', { name: 'Codex failed' }).waitFor();
    const { url, userText } = model.requests.at(-1);
    assert.match(url, /responses/);
    for (const fact of [task, 'src/pause.ts', 'never edit LICENSE.md']) assert.ok(userText.includes(fact), userText);
    assert.equal(await button(card, /^Continue in/).count(), 0);
    await assertLooksRight(journey, 'failed');

    model.clearScript();
    await reaches(await chat.newCardAfter(() => button(inCodex, 'Continue in Claude Code').click()), 'finished');
    assert.match(model.requests.at(-1).url, /messages/);
    assert.ok(model.requests.at(-1).userText.includes(task));
  });
});
