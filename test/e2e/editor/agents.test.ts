import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { button, reaches, routeOf } from './support/chat';
import { useJourney } from './support/journey';

const HOSTILE = [
  `! Fix "this" and 'that' in src/retry.ts: $(touch pwned) \`touch pwned\`; -rf`,
  'It prints ${env:HOME} in ${workspaceFolder}, not %PATH% \\n.',
  '修复重试逻辑 🙂',
].join('\n');

const FILES = {
  'src/retry.ts': 'export const delay = 100;\n',
  'notes.md': 'Notes\n',
  'serve.sh': 'sleep 300\n',
  'edit.sh':
    'echo "export const attempts = 3;" >> src/retry.ts\nmkdir -p migrations\necho "DROP TABLE a;" >> migrations/0042.sql\n',
};

describe('the real agents, from the view', () => {
  const journey = useJourney({
    files: FILES,
    agents: ['claude', 'codex'],
    settings: { 'promptpilot.normalizer': 'heuristic', 'window.dialogStyle': 'custom' },
  });
  const { finish, sendHeld } = journey;
  const lastRequest = () => journey.lastRequest().userText;

  for (const agent of ['claude', 'codex']) {
    describe(agent, () => {
      beforeEach(() => journey.chat.chooseAgent(agent));

      it('gets a hostile prompt byte for byte, and its reply comes back', async () => {
        const { chat, model, sandbox } = journey;
        model.script({ text: 'The delay is **fixed**.' });
        const card = await chat.send(HOSTILE);
        assert.match(await routeOf(card), /^(Act|Passthrough)$/);
        await reaches(card, 'finished');

        assert.ok(lastRequest().includes(HOSTILE), lastRequest());
        assert.match(model.requests.at(-1).url, agent === 'claude' ? /messages/ : /responses/);
        assert.equal(await card.locator('strong').innerText(), 'fixed');
        assert.ok(!existsSync(join(sandbox.project, 'pwned')));

        await button(card, 'Receipt').click();
        const { input, output } = model.requests.at(-1).usage;
        await card.getByText(new RegExp(`${input.toLocaleString('en-US')} tokens in.* ${output} out`)).waitFor();
      });

      it('lists what a turn changed, flags a broken constraint, and carries that through Restart Session', async () => {
        const { chat, model, sandbox, editor } = journey;
        sandbox.write({ 'notes.md': `Uncommitted before ${agent} ran\n` });
        model.script({ shell: 'sh edit.sh' }, { text: 'Added the limit.' });
        const card = await chat.send('Add an attempts limit to src/retry.ts. Do not touch migrations.');
        await reaches(card, 'finished');

        const files = card.getByRole('list', { name: 'Changed files' }).getByTitle(/^Open the diff of /);
        assert.deepEqual(
          (await files.allInnerTexts()).map((text) => text.split(/\s/)[0]),
          ['0042.sql', 'retry.ts'],
        );
        await card.getByText(/in spite of “Do not touch migrations/).waitFor();
        await button(card, 'migrations/0042.sql').click();
        await editor.page.locator('.monaco-diff-editor').getByText('DROP').first().waitFor();
        await files.last().click();
        await editor.page.locator('.monaco-diff-editor').getByText('attempts').first().waitFor();

        await editor.palette('PromptPilot: Restart Session');
        await chat.frame.getByRole('article', { name: /restarted/i }).waitFor();
        assert.ok(existsSync(join(sandbox.project, 'handoff.md')));
        await finish('Add a test for src/retry.ts');
        assert.match(lastRequest(), /Add a test for src\/retry\.ts[\s\S]*Do not touch migrations/);
        assert.doesNotMatch(model.requests.at(-1).raw, /sh edit\.sh/);
      });

      it('is interrupted by Stop and send now, by Esc in the terminal and by Stop', async () => {
        const { card: slow } = await sendHeld('Rename delay to pause in src/retry.ts');
        const next = await journey.chat.send('Export a maximum from src/retry.ts');
        await reaches(next, 'queued');
        await button(next, 'Stop and send now').click();

        await reaches(slow, 'interrupted');
        await reaches(next, 'finished');
        assert.ok(lastRequest().includes('Export a maximum from src/retry.ts'));

        const { card: escaped } = await sendHeld('Document delay in src/retry.ts');
        await button(escaped, 'Show terminal').click();
        await journey.editor.terminalShows(/esc to interrupt/i);
        await journey.editor.pressInTerminal('Escape');
        await reaches(escaped, 'interrupted');

        const { card: stopped } = await sendHeld('Inline delay in src/retry.ts');
        await button(stopped, 'Stop').click();
        await reaches(stopped, 'interrupted');
      });
    });
  }

  describe('a turn under way', () => {
    it('marks a file that the user saves meanwhile as theirs', async () => {
      const { editor } = journey;
      const { card, release } = await sendHeld('Sort the exports of src/retry.ts');
      await editor.openFile('notes.md');
      await editor.page.keyboard.type('Mine. ');
      await editor.page.locator('.tab.active.dirty').waitFor();
      await editor.page.keyboard.press('ControlOrMeta+S');
      await editor.page.locator('.tab.active:not(.dirty)').waitFor();
      release();
      await reaches(card, 'finished');
      await button(card, /^notes\.md.*saved by you/).waitFor();
    });

    it('gets a card and a line of memory when it is typed in the terminal', async () => {
      const { chat, editor, model } = journey;
      await finish('Explain src/retry.ts');
      model.script({ text: 'It is a delay.' });
      await editor.typeInTerminal('what is this');
      await editor.terminalShows(/what is this/);
      await editor.pressInTerminal('Enter');

      const card = chat.turns.filter({ hasText: 'Typed in the terminal' });
      await reaches(card, 'finished');
      await card.getByText('It is a delay.').waitFor();
      await button(chat.frame, /^Session: /).click();
      await chat.frame
        .getByRole('list', { name: 'Carried turns' })
        .getByText(/what is this/i)
        .waitFor();
    });

    it('ends a slash command that makes no request, and holds the next prompt while its menu is open', async () => {
      const { chat, editor, model } = journey;
      await finish('Explain src/retry.ts');
      const requests = model.requests.length;
      await finish('/status');
      const next = await chat.send('Export a default from src/retry.ts');
      await reaches(next, 'waiting');
      assert.equal(model.requests.length, requests);
      await editor.pressInTerminal('Escape');
      await reaches(next, 'finished');
    });

    it('keeps a background task through a follow-up, and asks before a restart ends it', async () => {
      const { chat, model, editor } = journey;
      const input = { command: 'sh serve.sh', run_in_background: true };
      model.script({ blocks: [{ type: 'tool_use', name: 'Bash', input }] });
      await finish('Start serve.sh in the background');
      await finish('Export a port from src/retry.ts');
      const requests = model.requests.length;

      const picker = chat.frame.getByRole('combobox', { name: 'Model' });
      await picker.focus();
      await picker.selectOption('sonnet');
      const card = await chat.send('Rename delay to pause in src/retry.ts');
      const dialog = editor.page.locator('.monaco-dialog-box', { hasText: 'sh serve.sh' });
      await button(dialog, 'Cancel').click();
      await reaches(card, 'unsent');
      assert.equal(model.requests.length, requests);

      await button(card, 'Send to the agent').click();
      await button(dialog, 'End Them and Send').click();
      await reaches(card, 'finished');
      assert.ok(lastRequest().includes('Rename delay to pause'));
      await card.getByText('The agent was restarted. Claude Code takes another model only at launch.').waitFor();
      await chat.frame.locator('[data-phase="running"]').waitFor({ state: 'detached' });
    });

    it('outlives a reload, and is not sent twice', async () => {
      await finish('Explain src/retry.ts');
      const { card: sent, release } = await sendHeld('Double delay in src/retry.ts');
      await reaches(sent, 'running');
      const [turns, requests] = [await journey.chat.turns.count(), journey.model.requests.length];
      await journey.reload();
      const card = journey.chat.turns.last();
      await reaches(card, 'running');
      release();

      await reaches(card, 'finished');
      await card.getByText('Held reply.').waitFor();
      assert.deepEqual([await journey.chat.turns.count(), journey.model.requests.length], [turns, requests]);
    });
  });
});
