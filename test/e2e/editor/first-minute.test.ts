import assert from 'node:assert/strict';
import { hookState } from '../../../src/setup/hooks/state';
import { button } from './support/chat';
import { useJourney } from './support/journey';

describe('the first minute', () => {
  const journey = useJourney({ agents: ['claude', 'codex'], settings: { 'promptpilot.normalizer': 'heuristic' } });

  it('sets both agents up after one question, and has prpt in a new terminal', async () => {
    const { chat, editor, sandbox } = journey;
    const setUp = chat.frame.getByRole('list', { name: 'Set-up' });
    await setUp.getByText('Claude Code is installed.').waitFor();
    await button(setUp, 'Set Up').click();
    const dialog = editor.page.locator('.monaco-dialog-box', { hasText: 'PromptPilot records prompts' });
    await dialog.waitFor();
    await button(dialog, 'This Project').click();
    await chat.frame.getByRole('article', { name: 'Hooks are installed' }).waitFor();
    await setUp.getByText('Installed for Claude Code.').waitFor();
    assert.equal((await hookState('codex', sandbox.project, sandbox.env)).state, 'active');

    await editor.palette('Terminal: Create New Terminal');
    await editor.typeInTerminal('prpt doctor --normalizer heuristic | grep "Codex hook"\n');
    await editor.terminalShows(/ok +Codex hook/);
    await editor.palette('PromptPilot: Run Doctor');
    await chat.frame.getByRole('article', { name: 'Doctor: no findings' }).waitFor();
  });
});
