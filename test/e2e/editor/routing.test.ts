import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { waitFor } from '../../support/wait';
import { button, reaches, routeOf } from './support/chat';
import { useJourney } from './support/journey';
import { specReply } from './support/replies';

const QUESTION = {
  route: 'clarify',
  question: 'What is wrong with auth?',
  options: ['Logins time out', 'A test fails'],
};
const PASS = specReply({ route: 'passthrough' });

describe('deciding with a small model', () => {
  const journey = useJourney({
    files: { 'src/auth.ts': 'export const timeout = 5;\nexport const realm = "${env:HOME}";\n' },
    agents: ['claude'],
    settings: { 'promptpilot.letSlmAnswer': true, 'promptpilot.memory': 'bounded' },
  });
  const lastRequest = () => journey.model.requests.at(-1).userText;

  async function decide(prompt, reply, phase, key = 'Enter') {
    journey.model.scriptSmall(reply);
    const card = await journey.chat.send(prompt, key);
    await reaches(card, phase);
    return card;
  }

  it('says who receives a prompt, shows the brief and the spec, and sends the brief after the typed words', async () => {
    await journey.chat.frame.getByText(/Prompts go to .* at 127\.0\.0\.1/).waitFor();
    const brief = 'Raise the exported timeout, and keep the realm.';
    const reply = specReply({ downstream_prompt: brief, target_files: ['src/auth.ts'] });
    const card = await decide('pls bump the timeout in src/auth.ts to 30', reply, 'finished');
    assert.equal(await routeOf(card), 'Act');
    assert.match(
      lastRequest(),
      /pls bump the timeout in src\/auth\.ts to 30\s+<promptpilot-brief>.*Raise the exported/s,
    );
    await card.getByRole('figure', { name: "PromptPilot's brief" }).getByText(brief).waitFor();
    await card.getByText('A clear, local change.').waitFor();
    assert.doesNotMatch(await card.innerText(), /scope|risk|rewrite|kept/i);

    await button(card, 'Route: Act').click();
    const fold = card.getByRole('region', { name: 'Route: Act' });
    assert.match(await fold.innerText(), /A clear, local change.*Scope.*Risk\s+low.*Exact terms\s+src\/auth\.ts/s);
    const shown = await fold.getByRole('figure', { name: 'Sent to the agent' }).locator('p').textContent();
    assert.ok(lastRequest().includes(shown) && shown.includes(brief), shown);
    await button(fold, 'ExecutionSpec as JSON').click();
    assert.equal(JSON.parse(await card.locator('pre').innerText()).downstream_prompt, brief);
    await button(card, 'auth.ts').click();
    await journey.editor.page.locator('.tab.active', { hasText: 'auth.ts' }).waitFor();
  });

  it('sends an attached selection verbatim', async () => {
    const { editor, chat, model } = journey;
    await editor.openFile('auth.ts');
    await editor.page.keyboard.press('ControlOrMeta+A');
    // The selection has a chip even before the command, so only the message shows that the command is through.
    await chat.frame.evaluate(
      "addEventListener('message', ({ data }) => (window.isAttached ||= data.type === 'attach'))",
    );
    await editor.palette('PromptPilot: Add Selection to Prompt');
    await waitFor('the attachment', () => chat.frame.evaluate('window.isAttached'));
    await button(chat.frame, /^Remove .*auth\.ts/).waitFor();
    await decide('Simplify this', specReply({ downstream_prompt: 'Simplify this.' }), 'finished');
    assert.ok(lastRequest().includes('export const timeout = 5;\nexport const realm = "${env:HOME}";'));
    assert.equal(await button(chat.frame, /^Remove /).count(), 0);
    assert.ok(model.smallRequests.at(-1).raw.includes('Simplify this'));
  });

  it('asks one question, launches nothing, and takes an option, typed text or the prompt as it is', async () => {
    const { model, chat } = journey;
    const answers = {
      'Logins time out': (card) => button(card, 'Logins time out').click(),
      '2 logins fail': () => chat.box.fill('2 logins fail').then(() => chat.box.press('Enter')),
      'Fix auth.': (card) => button(card, 'Send as it is').click(),
    };
    for (const [expected, answer] of Object.entries(answers)) {
      const launched = model.requests.length;
      const card = await decide('Fix auth.', specReply(QUESTION), 'asking');
      assert.equal(await routeOf(card), 'Clarify');
      assert.equal(model.requests.length, launched);

      // Even a model that asks again does not get a second question through.
      if (expected !== 'Fix auth.') model.scriptSmall(specReply(QUESTION));
      await answer(card);
      await reaches(card, 'finished');
      const [task] = lastRequest().split('<promptpilot-context>');
      assert.ok(task.includes('Fix auth.') && task.includes(expected), task);
      assert.ok(!task.includes(QUESTION.question));
      await chat.boxHolds('');
    }
  });

  it('sends nothing of a prompt that is left while it is routed, asked about or reviewed', async () => {
    const { chat, model } = journey;
    const routed = await decide('Split src/auth.ts', { stall: true }, 'routing');
    await waitFor('the request', () => model.smallRequests.length === 1);
    await chat.box.press('Escape');
    await reaches(routed, 'unsent');
    await button(routed, 'Edit').click();
    await chat.boxHolds('Split src/auth.ts');

    const reviewed = await decide('Fix auth.', specReply(QUESTION), 'asking', 'Alt+Enter');
    await button(reviewed, 'Send as it is').click();
    await reaches(reviewed, 'review');
    await button(reviewed, 'Cancel').click();
    await button(reviewed, 'Remove').click();
    await reviewed.waitFor({ state: 'detached' });

    const asked = await decide('Fix auth.', specReply(QUESTION), 'asking');
    await button(asked, 'Never mind').click();
    await reaches(asked, 'unsent');
    await decide('Explain src/auth.ts', PASS, 'finished');
    assert.equal(model.requests.length, 1);
    assert.doesNotMatch(lastRequest().split('<promptpilot-context>')[0], /Fix auth|Clarification/);
  });

  it('keeps an edited brief through Cancel, and through Try Again', async () => {
    const { chat, model } = journey;
    const reply = specReply({ downstream_prompt: 'Delete each unused export.' });
    const card = await decide('deal with the unused exports', reply, 'review', 'Alt+Enter');
    await card.getByRole('textbox', { name: 'Brief' }).fill('List each unused export.');
    await button(card, 'Cancel').click();
    await card.getByRole('figure', { name: 'Your brief' }).getByText('List each unused export.').waitFor();

    // Claude Code tries again with fewer features before it gives up.
    model.script(...Array(10).fill({ status: 400 }));
    await button(card, 'Send to the agent').click();
    await reaches(card, 'failed');
    assert.match(lastRequest(), /List each unused export/);
    model.clearScript();
    await reaches(await chat.newCardAfter(() => button(card, 'Try Again').click()), 'finished');
    const [task] = lastRequest().split('<promptpilot-context>');
    assert.match(task, /List each unused export/);
    assert.doesNotMatch(task, /Delete each/);
  });

  it('sends the typed words without a small model that is slow, on request, or that refuses the key', async () => {
    const slow = await decide('Rename realm in src/auth.ts', { stall: true }, 'routing');
    await waitFor('the request', () => journey.model.smallRequests.length === 1);
    await button(slow, 'Send now').click();
    await reaches(slow, 'finished');
    assert.ok(lastRequest().includes('Rename realm in src/auth.ts'));
    await button(slow, 'Route: Passthrough').click();
    await slow.getByText('You sent it without waiting.').waitFor();

    const refused = await decide('Sort the exports of src/auth.ts', { status: 401 }, 'finished');
    assert.equal(await routeOf(refused), 'Passthrough');
    assert.ok(lastRequest().includes('Sort the exports of src/auth.ts'));
    await button(refused, 'Set API Key').waitFor();
    await button(refused, 'Receipt').click();
    assert.doesNotMatch(await refused.innerText(), /not used/);
  });

  it('answers by itself, and asks the agent on request', async () => {
    const reply = specReply({ route: 'answer', intent: 'explain', answer: 'Use:\n\n```sh\ngit stash pop\n```' });
    const card = await decide('How do I get a stash back?', reply, 'answered');
    await button(card, 'Copy code').click();
    await waitFor('the code in the clipboard', async () => (await journey.editor.clipboard()) === 'git stash pop');
    assert.equal(journey.model.requests.length, 0);

    await reaches(await journey.chat.newCardAfter(() => button(card, 'Ask the agent instead').click()), 'finished');
    assert.ok(lastRequest().includes('How do I get a stash back?'));
  });

  it('stops at a preview, and sends the edited brief or the typed words alone', async () => {
    const reply = specReply({ downstream_prompt: 'Log each failed login.' });
    const edited = await decide('log failed logins', reply, 'review', 'Alt+Enter');
    assert.equal(await edited.getByRole('textbox', { name: 'Brief' }).inputValue(), 'Log each failed login.');
    await edited.getByRole('textbox', { name: 'Brief' }).fill('Log each failed login at warning level.');
    await journey.editor.page.keyboard.press('Control+Enter');
    await reaches(edited, 'finished');
    assert.ok(lastRequest().includes('Log each failed login at warning level.'));

    const original = await decide('log every failed login pls', reply, 'review', 'Alt+Enter');
    await button(original, 'Send as typed').click();
    await reaches(original, 'finished');
    assert.equal(await routeOf(original), 'Passthrough');
    assert.ok(lastRequest().includes('log every failed login pls'));
  });

  it('sends a pasted megabyte whole, and keeps it out of the box', async () => {
    const { chat, editor } = journey;
    const log = Array.from({ length: 30_000 }, (_, line) => `INFO request ${line} was served in time\n`).join('');
    await editor.page.evaluate((text) => navigator.clipboard.writeText(text), log);
    await chat.box.fill('Why so slow? ');
    await chat.box.press('ControlOrMeta+V');
    await chat.boxHolds(`Why so slow? [Pasted text 1: ${log.length.toLocaleString('en-US')} characters]`);
    const card = await chat.newCardAfter(() => chat.box.press('Alt+Enter'));
    await reaches(card, 'review');
    assert.ok((await card.innerText()).length < 5000);

    await button(card, 'Copy what you typed').click();
    await waitFor(
      'the whole prompt in the clipboard',
      async () => (await editor.clipboard()) === `Why so slow? ${log}`,
    );
    await button(card, 'Cancel').click();
    await reaches(card, 'unsent');
  });

  it('asks no model once Offline rules are picked, and leaves their question for a new prompt', async () => {
    const { editor, chat, model } = journey;
    await chat.box.fill('Set timeout to 9 in src/auth.ts');
    await editor.palette('PromptPilot: Choose Small Model');
    await editor.page.getByPlaceholder(/decides the route/).waitFor();
    await editor.pick('Offline rules');
    const card = await chat.newCardAfter(() => chat.box.press('Alt+Enter'));
    await reaches(card, 'review');
    assert.equal(model.smallRequests.length, 0);
    await button(card, 'Cancel').click();
    await button(card, 'Remove').click();
    await card.waitFor({ state: 'detached' });

    const asked = await chat.send('Make it faster.');
    await reaches(asked, 'asking');
    await chat.box.fill('Explain how this project is organised.');
    await reaches(await chat.newCardAfter(() => button(chat.frame, 'New prompt').click()), 'finished');
    await reaches(asked, 'unsent');
    assert.doesNotMatch(lastRequest(), /Clarification/);
  });
});

describe('routing in the agent', () => {
  const journey = useJourney({ agents: ['claude'], settings: { 'promptpilot.routing.inAgent': true } });

  it("gets Claude Code's mod with the hooks, and loses it with them", async () => {
    const hasMod = () => existsSync(join(journey.sandbox.home, '.claude/skills/promptpilot-routing'));
    const setUp = journey.chat.frame.getByRole('list', { name: 'Set-up' });
    await setUp.getByText('Claude Code is installed.').waitFor();
    assert.equal(hasMod(), false);
    await journey.editor.palette('PromptPilot: Install Hooks');
    await waitFor('the mod', hasMod);
    await setUp.getByText('Installed for Claude Code.').waitFor();
    await journey.editor.palette('PromptPilot: Remove Hooks');
    await waitFor('the mod to go', () => !hasMod());
  });
});
