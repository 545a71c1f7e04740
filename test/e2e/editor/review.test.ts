import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/wait';
import { openChat, reaches } from './support/chat';
import { useJourney } from './support/journey';

const START = Array.from({ length: 16 }, (_, index) => `line ${index + 1}\n`).join('');
const EDIT = 'sed -i -e "s/^line 4$/unwanted\\nextra/" -e "s/^line 8$/kept/" -e "s/^line 12$/doubtful/" a.txt';

describe('a review', () => {
  const journey = useJourney({
    files: { 'a.txt': START },
    agents: ['claude', 'codex'],
    viewport: { width: 1400, height: 1200 },
    settings: {
      'git.enabled': true,
      'files.autoSave': 'off',
      'comments.openView': 'never',
      'promptpilot.normalizer': 'heuristic',
      'promptpilot.claudeArgs': ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'],
    },
  });

  it("reverts a hunk, sends two comments and the other agent's finding, and stages the session's work alone", async () => {
    const { editor, model, sandbox, finish, lastRequest } = journey;
    const { page, palette } = editor;
    sandbox.write({ 'a.txt': START.replace('line 16', 'my own work') });
    await finish('Rework a.txt and add b.txt', { shell: `${EDIT}; echo fresh > b.txt` });

    await page.getByRole('button', { name: /^Hide Panel/ }).click();
    await palette('PromptPilot: Review Changes');
    const right = page.locator('.multiDiffEntry .editor.modified .monaco-editor[data-uri$="a.txt"]');
    const lineWith = (text) => right.locator('.view-line').getByText(text, { exact: true });
    const threads = page.locator('.review-widget');
    async function comment(code, text) {
      await lineWith(code).click();
      await palette('PromptPilot: Comment on Lines');
      const form = threads.filter({ hasText: 'Start discussion' });
      await form.locator('.monaco-editor').click();
      await page.keyboard.type(text);
      await form.getByRole('button', { name: 'Add Comment' }).dblclick();
      await threads.locator('.comment-body').getByText(text).waitFor();
    }
    await lineWith('kept').waitFor();
    await comment('kept', 'Name this better');
    await comment('line 10', 'Explain this');

    await lineWith('unwanted').hover();
    await page.locator('.multiDiffEntry .gutterItem').getByRole('button', { name: 'Revert Block' }).first().click();
    await lineWith('unwanted').waitFor({ state: 'detached' });
    await threads.getByText('Line 8', { exact: true }).waitFor();

    const findings = [
      { path: 'a.txt', line: 12, text: 'This is unproven' },
      { path: 'a.txt', line: 13, text: 'A matter of taste' },
      { path: 'c.txt', line: 1, text: 'Nowhere' },
    ];
    model.script({ text: JSON.stringify({ findings }) });
    await palette('PromptPilot: Second Opinion');
    await journey.chat.frame.getByText('c.txt:1 (no such place): Nowhere').waitFor();
    assert.match(lastRequest().url, /responses$/);
    assert.match(lastRequest().userText, /12\t\+doubtful/);
    assert.doesNotMatch(lastRequest().userText, /unwanted|\+my own work/);
    await page
      .getByRole('treeitem', { name: /b\.txt/ })
      .getByRole('checkbox')
      .click();
    await page.getByText('1 of 2 seen').waitFor();

    await editor.reload();
    const chat = await openChat(editor);
    await page.getByText('1 of 2 seen').waitFor();
    const thread = (text) => threads.filter({ hasText: text });
    await thread('A matter of taste').getByRole('button', { name: 'Dismiss' }).click();
    await thread('A matter of taste').waitFor({ state: 'detached' });
    await thread('This is unproven').locator('.comment-body').hover();
    await thread('This is unproven').getByRole('button', { name: 'Edit' }).click();
    await threads.locator('.edit-textarea .monaco-editor').click();
    await page.keyboard.press('End');
    await page.keyboard.type(', so test it');
    await threads.getByRole('button', { name: 'Save' }).click();
    await threads.locator('.comment-body').getByText('This is unproven, so test it').waitFor();

    const send = thread('Name this better').getByRole('button', { name: 'Send Comments' });
    const card = await chat.newCardAfter(() => send.dblclick());
    await reaches(card, 'finished');
    for (const expected of [
      'a.txt:8\n```\nkept\n```\nComment: Name this better',
      'a.txt:10\n```\nline 10\n```\nComment: Explain this',
      'a.txt:12\n```\ndoubtful\n```\nFinding by Codex: This is unproven, so test it',
      'at line 4 “unwanted extra” is gone and “line 4” is back',
    ]) {
      assert.ok(lastRequest().userText.includes(expected), `${expected}\nis not in\n${lastRequest().userText}`);
    }
    assert.doesNotMatch(lastRequest().userText, /matter of taste/);
    await card.getByText('a.txt:10 Explain this').waitFor();
    assert.equal(await chat.turns.count(), 2);
    await waitFor('the threads to go', async () => (await threads.count()) === 0);

    await palette('PromptPilot: Commit');
    await page.locator('.scm-editor .view-line').getByText('Rework a.txt and add b.txt').waitFor();
    const staged = START.replace('line 8', 'kept').replace('line 12', 'doubtful');
    assert.equal(sandbox.git('show', ':a.txt'), staged);
    assert.equal(readFileSync(join(sandbox.project, 'a.txt'), 'utf8'), staged.replace('line 16', 'my own work'));
    assert.equal(sandbox.git('status', '--porcelain'), 'MM a.txt\nA  b.txt\n');
  });
});
