import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/wait';
import { ASKS } from '../agents/asking';
import { button, reaches } from './support/chat';
import { useJourney } from './support/journey';

for (const agent of ['claude', 'codex']) {
  describe(`decisions on the card of ${agent}`, () => {
    const journey = useJourney({ files: { 'a.txt': 'one\n' }, agents: [agent] });
    const asks = ASKS[agent];
    const request = () => journey.chat.frame.getByRole('region', { name: "The agent's request" });

    it('plans, answers, amends, approves, allows and denies with the terminal hidden', async () => {
      const { editor, model, sandbox } = journey;
      const { page } = editor;
      await journey.chat.frame.getByRole('combobox', { name: 'Mode', exact: true }).selectOption('plan');
      await editor.openFile('a.txt');
      const { release } = await journey.sendHeld('Count up in this file', asks.question('How far?', ['Two', 'Three']));
      // The small model has no script, so it has failed.
      assert.match(journey.lastRequest().userText, /Open in my editor: a\.txt, at line 1/);
      await editor.palette('View: Toggle Panel Visibility');
      const terminal = page.locator('.part.panel');
      await terminal.waitFor({ state: 'hidden' });
      model.script(...asks.plan('# Count up\n\n1. Write two'), asks.edit('a.txt', 'one', 'two'));
      model.script(asks.command('touch denied.txt'), { text: 'It is in a.txt:1.' });
      release();

      await button(request(), /^Two/).click();
      await request().getByRole('listitem').getByText('Write two').waitFor();
      assert.ok(model.requests[1].toolOutputs.at(-1).includes('Two'));
      await button(request(), 'Edit the plan').click();
      await page.locator('.monaco-editor.focused[data-uri$="Plan.md"]').waitFor();
      await page.keyboard.press('Control+End');
      await page.keyboard.insertText(' and nothing else');
      await request().getByText('Write two and nothing else').waitFor();
      await page.screenshot({ path: `out/screens/journey-plan-${agent}.png` });
      await button(request(), 'Approve').click();

      await request().getByText('+two').waitFor();
      assert.match(journey.lastRequest().raw, /Write two(\\n)? and nothing else/);
      await page.locator('.monaco-editor[data-uri$="Plan.md"]').waitFor({ state: 'detached' });
      await journey.reload();
      await button(request(), 'Allow').click();

      await request().locator('pre', { hasText: 'touch denied.txt' }).waitFor();
      await page.screenshot({ path: `out/screens/journey-command-${agent}.png` });
      await request().getByRole('textbox', { name: 'Deny with a reason' }).fill('No stray files.');
      await button(request(), 'Deny').click();
      const { frame, turns } = journey.chat;
      await reaches(turns.last(), 'finished');
      assert.match(journey.lastRequest().raw, /No stray files\./);
      assert.equal(readFileSync(join(sandbox.project, 'a.txt'), 'utf8'), 'two\n');
      assert.equal(existsSync(join(sandbox.project, 'denied.txt')), false);
      assert.equal(await terminal.isVisible(), false);
      assert.doesNotMatch(await turns.last().innerText(), /restarted/);

      await button(turns.last(), /1 file · 1 not allowed/).click();
      await button(frame, 'Approved plan').click();
      await frame.getByRole('region', { name: 'Approved plan' }).getByText('Write two and nothing else').waitFor();
      const mode = frame.getByRole('combobox', { name: 'Mode', exact: true });
      await waitFor('the picker to leave Plan', async () => (await mode.inputValue()) === 'ask');
      await turns.last().getByRole('link', { name: 'a.txt:1' }).click();
      await page.locator('.monaco-editor.focused[data-uri$="a.txt"]').waitFor();
      await page.screenshot({ path: `out/screens/journey-done-${agent}.png` });

      await turns.last().getByTitle('Open the diff of a.txt').click();
      await page.locator('.monaco-diff-editor .modified .view-line').getByText('two').click();
      await editor.palette('PromptPilot: Add Selection to Prompt');
      const chip = button(frame.getByRole('group', { name: 'Prompt box' }), 'a.txt:1');
      assert.match(await chip.getAttribute('title'), /^a\.txt:1\n/);
    });
  });
}
