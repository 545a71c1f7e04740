import assert from 'node:assert/strict';
import { join } from 'node:path';
import { execa } from 'execa';
import { foldersOf, PROJECT_FILES, plantFormat1 } from '../../support/format-1';
import { ALLOWED, OFFLINE, prptJson } from '../../support/prpt';
import { button, openChat, reaches } from './support/chat';
import { useJourney } from './support/journey';

describe('an upgrade from version 1.0', () => {
  const journey = useJourney({
    files: PROJECT_FILES,
    agents: ['claude'],
    settings: { 'promptpilot.normalizer': 'heuristic' },
    opensChat: false,
  });

  it('shows the old chat, goes on in its thread, and leaves prpt in its own session', async () => {
    const { sandbox, model, editor } = journey;
    const planted = plantFormat1(sandbox);
    // The recording holds no transcript, so the agent writes one under the thread's old id.
    const { threads } = JSON.parse(planted[join(foldersOf(sandbox).window, 'session.json')]).value;
    const options = { cwd: sandbox.project, env: sandbox.env, extendEnv: false, input: '' };
    await execa('claude', ['--print', '--session-id', threads.claude, 'Said before the upgrade'], options);

    const chat = await openChat(editor);
    await chat.turns.last().getByText('The delay is documented.').waitFor();
    await chat.frame.getByRole('article', { name: /restarted/i }).waitFor();
    assert.equal(await chat.turns.count(), 2);
    await button(chat.turns.first(), /^retry\.ts/).click();
    await editor.page.locator('.monaco-diff-editor').getByText('attempts').first().waitFor();

    await reaches(await chat.send('Test delay in src/retry.ts'), 'finished');
    assert.match(model.requests.at(-1).raw, /Said before the upgrade.*Test delay/s);

    await prptJson(sandbox, [...OFFLINE, ...ALLOWED.claude, 'Test the logger in src/retry.ts']);
    assert.match(model.requests.at(-1).userText, /Add a logger.*Never add dependencies/s);
    assert.doesNotMatch(model.requests.at(-1).raw, /Do not touch migrations/);
    assert.equal(await chat.turns.count(), 3);

    await editor.palette('PromptPilot: Session History');
    await editor.pickSession('logger');
    await chat.turns.getByText('Test the logger in src/retry.ts').first().waitFor();
  });
});
