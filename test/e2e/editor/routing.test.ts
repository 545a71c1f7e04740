import assert from 'node:assert/strict';
import { waitFor } from '../../support/wait';
import { button, reaches, routeOf } from './support/chat';
import { useJourney } from './support/journey';
import { assertLooksRight } from './support/looks';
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

  it('says who receives the prompt before the first one', async () => {
    await journey.chat.frame.getByText(/Prompts go to .* at 127\.0\.0\.1/).waitFor();
  });

  it('shows the brief, keeps the spec in one fold, and sends the brief after the typed words', async () => {
    const brief = 'Raise the exported timeout, and keep the realm.';
    const reply = specReply({ downstream_prompt: brief, target_files: ['src/auth.ts'] });
    const card = await decide('pls bump the timeout in src/auth.ts to 30', reply, 'finished');
    assert.equal(await routeOf(card), 'Act');
    assert.match(
      lastRequest(),
      /pls bump the timeout in src\/auth\.ts to 30\s+<promptpilot-brief>.*Raise the exported/s,
    );
    await card.getByRole('figure', { name: "PromptPilot's brief" }).getByText(brief).waitFor();
    assert.doesNotMatch(await card.innerText(), /A clear, local change|scope|risk|rewrite|kept/i);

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

  const ANSWERS = {
    'a click': [(card) => button(card, 'Logins time out').click(), 'Logins time out'],
    'a number key': [() => journey.chat.box.press('2'), 'A test fails'],
    'typed text that starts with a number': [
      () => journey.chat.box.pressSequentially('2 logins fail\n'),
      '2 logins fail',
    ],
    'Send as it is': [(card) => button(card, 'Send as it is').click(), 'Fix auth.'],
  };
  for (const [way, [answer, expected]] of Object.entries(ANSWERS)) {
    it(`asks one question, launches nothing, and takes ${way}`, async () => {
      const { model, chat } = journey;
      const launched = model.requests.length;
      const card = await decide('Fix auth.', specReply(QUESTION), 'asking');
      assert.equal(await routeOf(card), 'Clarify');
      assert.equal(model.requests.length, launched);

      // Even a model that asks again does not get a second question through.
      if (way !== 'Send as it is') model.scriptSmall(specReply(QUESTION));
      await answer(card);
      await reaches(card, 'finished');
      const [task] = lastRequest().split('<promptpilot-context>');
      assert.ok(task.includes('Fix auth.') && task.includes(expected), task);
      assert.ok(!task.includes(QUESTION.question));
      await chat.boxHolds('');
    });
  }

  it('lets a question be left, by Esc or by its button', async () => {
    const { chat, model } = journey;
    for (const leave of [() => chat.box.press('Escape'), (card) => button(card, 'Never mind').click()]) {
      const card = await decide('Fix auth.', specReply(QUESTION), 'asking');
      await leave(card);
      await reaches(card, 'unsent');
    }
    await decide('Explain src/auth.ts', PASS, 'finished');
    assert.doesNotMatch(model.requests.at(-1).userText.split('<promptpilot-context>')[0], /Fix auth|Clarification/);
  });

  it('reviews a previewed prompt that is sent as it is', async () => {
    const card = await decide('Fix auth.', specReply(QUESTION), 'asking', 'Alt+Enter');
    await button(card, 'Send as it is').click();
    await reaches(card, 'review');
    await button(card, 'Cancel').click();
    await button(card, 'Remove').click();
    await card.waitFor({ state: 'detached' });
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

  it('sends the typed words at once on request, while the small model is still thinking', async () => {
    const card = await decide('Rename realm in src/auth.ts', { stall: true }, 'routing');
    await button(card, 'Send now').click();
    await reaches(card, 'finished');
    assert.ok(lastRequest().includes('Rename realm in src/auth.ts'));
  });

  it('answers by itself, and asks the agent on request', async () => {
    const launched = journey.model.requests.length;
    const reply = specReply({ route: 'answer', intent: 'explain', answer: 'Use:\n\n```sh\ngit stash pop\n```' });
    const card = await decide('How do I get a stash back?', reply, 'answered');
    await button(card, 'Copy code').click();
    const clipboard = () => journey.editor.page.evaluate(() => navigator.clipboard.readText());
    await waitFor('the code in the clipboard', async () => (await clipboard()) === 'git stash pop');
    assert.equal(journey.model.requests.length, launched);
    await assertLooksRight(journey, 'answered');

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

  it('cancels routing on Esc and keeps the text', async () => {
    const { chat, model } = journey;
    const asked = model.smallRequests.length;
    const card = await decide('Split src/auth.ts', { stall: true }, 'routing');
    await waitFor('the request', () => model.smallRequests.length > asked);
    await chat.box.press('Escape');
    await reaches(card, 'unsent');
    await button(card, 'Edit').click();
    await chat.boxHolds('Split src/auth.ts');
  });

  it('passes the prompt through when the model refuses the key, and offers the fix', async () => {
    const card = await decide('Sort the exports of src/auth.ts', { status: 401 }, 'finished');
    assert.equal(await routeOf(card), 'Passthrough');
    assert.ok(lastRequest().includes('Sort the exports of src/auth.ts'));
    await button(card, /API key/i).waitFor();
    await button(card, 'Receipt').click();
    assert.doesNotMatch(await card.innerText(), /not used/);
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
    const clipboard = () => editor.page.evaluate(() => navigator.clipboard.readText());
    await waitFor('the whole prompt in the clipboard', async () => (await clipboard()) === `Why so slow? ${log}`);
    await button(card, 'Cancel').click();
    await reaches(card, 'unsent');
  });

  it('keeps HTML, images and command links inert in a prompt, a reply and a file name', async () => {
    const { model, editor, sandbox } = journey;
    const markup = `<img src="${model.url}/a.png" onerror="document.title='ran'"> <script>document.title='ran'</script>`;
    const text = `${markup}\n\n![chart](${model.url}/b.png) [open](command:workbench.action.openSettings)`;
    const fetched = [];
    editor.page.on('request', (request) => request.url().startsWith(model.url) && fetched.push(request.url()));
    model.script(() => {
      sandbox.write({ '<img src=x>.ts': '' });
      return { text };
    });
    const card = await decide(text, PASS, 'finished');

    assert.equal(await card.locator('img, script, a, [role=link]').count(), 0);
    assert.equal(await card.getByText("<script>document.title='ran'</script>").count(), 2);
    await button(card, /^<img src=x>\.ts/).waitFor();
    assert.deepEqual(fetched, []);
  });

  it('fits 220 px, with no serious axe finding in any theme', async () => {
    const { chat, model } = journey;
    await chat.newSession();
    model.script(() => {
      journey.sandbox.write({ 'migrations/a-file-with-a-rather-long-name.sql': '', 'src/auth.ts': '' });
      return { text: '# Done\n\nSee [auth](src/auth.ts) and `timeout`.\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n- [x] tests' };
    });
    const reply = specReply({ downstream_prompt: 'Keep the exports of src/auth.ts as they are.', risk: 'medium' });
    const done = await decide('pls tidy src/auth.ts. Do not touch migrations.', reply, 'finished');
    await button(done, 'Receipt').click();
    await decide('Fix auth.', specReply(QUESTION), 'asking');
    await button(done, /^Route/).click();
    await button(chat.frame, /^Session: /).click();
    await assertLooksRight(journey, 'question', 220);
    await chat.box.press('Escape');
  });

  it('asks no model for a prompt that is sent right after Offline rules are picked', async () => {
    const { editor, chat, model } = journey;
    const asked = model.smallRequests.length;
    await chat.box.fill('Set timeout to 9 in src/auth.ts');
    await editor.palette('PromptPilot: Choose Small Model');
    await editor.page.getByPlaceholder(/decides the route/).waitFor();
    await editor.pick('Offline rules');
    const card = await chat.newCardAfter(() => chat.box.press('Alt+Enter'));
    await reaches(card, 'review');
    assert.equal(model.smallRequests.length, asked);
    await assertLooksRight(journey, 'review');
  });
});
