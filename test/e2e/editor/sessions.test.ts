import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { storeFolder } from '../../../src/session/layout';
import { openStore } from '../../../src/session/store';
import { stateFolder } from '../../../src/workspace/state-folder';
import { ALLOWED, OFFLINE, prpt, prptJson } from '../../support/prpt';
import { waitFor } from '../../support/wait';
import { button, openChat, reaches } from './support/chat';
import { useJourney } from './support/journey';

const FIRST = 'Export delay from src/retry.ts. Never edit package.json.';
const SECOND = 'Document delay in src/retry.ts';

describe('sessions', () => {
  const journey = useJourney({
    files: { 'src/retry.ts': 'const delay = 100;\n', 'package.json': '{}\n' },
    agents: ['claude'],
    settings: { 'promptpilot.normalizer': 'heuristic', 'window.dialogStyle': 'custom' },
  });
  const { finish, reload } = journey;
  const sendHeld = (prompt, chat = journey.chat) =>
    journey.sendHeld(prompt, { text: `Reply to ${prompt.split(' ')[0]}.` }, chat);
  const cardOf = (text) => journey.chat.turns.filter({ hasText: text });
  const row = (text) => journey.editor.page.locator('.quick-input-list .monaco-list-row', { hasText: text });
  const statusBar = (text) => journey.editor.page.locator('.statusbar').getByText(text).waitFor();

  it('are shared with prpt, whose turn gets a card and the rule, but do not follow it to a new one', async () => {
    const { chat, model, sandbox } = journey;
    await finish(FIRST);
    assert.match((await prpt(sandbox, ['constraints'])).stdout, /^1\. Never edit package\.json/);

    model.script({ text: 'Logged it.' });
    await prptJson(sandbox, [...OFFLINE, ...ALLOWED.claude, 'Log delay in src/retry.ts']);
    assert.match(model.requests.at(-1).raw, /Export delay.*Never edit package\.json/s);
    await reaches(cardOf('Logged it.'), 'finished');
    await finish('Test delay in src/retry.ts');
    assert.match(model.requests.at(-1).raw, /Log delay in src\/retry\.ts/);

    await prpt(sandbox, ['new-session']);
    await chat.frame.getByText(/now use a newer session/).waitFor();
    assert.equal(await chat.turns.count(), 3);
    await button(chat.frame, 'Have Them Use This One').click();
    await chat.frame.getByText(/now use a newer session/).waitFor({ state: 'detached' });
  });

  it('each have an agent at work, and are reopened, renamed and deleted in the history', async () => {
    const { editor, model, sandbox } = journey;
    await finish(FIRST);
    const earlier = await sendHeld('Halve delay in src/retry.ts');
    await journey.chat.newSession();
    const later = await sendHeld(SECOND);
    assert.doesNotMatch(model.requests.at(-1).raw, /Never edit package\.json|Halve delay/);

    await editor.palette('PromptPilot: Session History');
    await row(FIRST).getByText('running').waitFor();
    await row(SECOND).getByText('running').waitFor();
    await editor.page.keyboard.press('Escape');
    earlier.release();
    later.release();
    await reaches(later.card, 'finished');
    await later.card.getByText('Reply to Document.').waitFor();

    await editor.palette('PromptPilot: Session History');
    await editor.pickSession('halve delay');
    await reaches(cardOf('Reply to Halve.'), 'finished');
    assert.equal(await journey.chat.turns.count(), 2);
    await finish('Round delay in src/retry.ts');
    assert.match(model.requests.at(-1).raw, /Reply to Halve/);
    assert.doesNotMatch(model.requests.at(-1).raw, /Document delay/);

    const press = async (title, name) => {
      await row(title).hover();
      await row(title).getByRole('button', { name }).click();
    };
    await editor.palette('PromptPilot: Session History');
    await press(FIRST, 'Rename');
    await editor.page.locator('.quick-input-title', { hasText: 'Rename Session' }).waitFor();
    await editor.page.locator('.quick-input-box input').fill('Retry $(zap)');
    await editor.page.keyboard.press('Enter');
    await row('Retry $(zap)').waitFor();
    await press(SECOND, 'Delete');
    await button(editor.page.locator('.monaco-dialog-box'), 'Delete').click();
    await row('Retry $(zap)').waitFor();
    await editor.page.keyboard.press('Escape');
    const { sessions } = JSON.parse((await prpt(sandbox, ['sessions', '--json'])).stdout);
    assert.deepEqual(
      sessions.map(({ title }) => title),
      ['Retry $(zap)'],
    );
  });

  it('restart after a reload that came while they waited, with the prompt on its card alone', async () => {
    await finish(FIRST);
    const { release } = await sendHeld('Triple delay in src/retry.ts');
    await journey.editor.palette('PromptPilot: Restart Session');
    await journey.chat.frame.getByRole('article', { name: /Restarting the session when/ }).waitFor();
    await reload();
    await reaches(cardOf('Triple delay'), 'running');
    await journey.chat.boxHolds('');
    release();
    await journey.chat.frame.getByRole('article', { name: /restarted/i }).waitFor();
    await journey.chat.frame
      .getByRole('article', { name: /Restarting the session when/ })
      .waitFor({ state: 'detached' });
    await statusBar('Agent idle');
  });

  it('record the turn of a window that is closed in the middle of it', async () => {
    const { editor, model, sandbox } = journey;
    await finish(FIRST);
    const other = await editor.openWindow({ folder: sandbox.project });
    model.script({ shell: 'sh edit.sh' });
    sandbox.write({ 'edit.sh': 'echo "// checked" >> src/retry.ts\n' });
    const { release } = await sendHeld('Annotate src/retry.ts', await openChat(other));
    await other.page.close({ runBeforeUnload: true });
    release();

    const card = cardOf('Annotate src/retry.ts');
    await button(card, 'Undo src/retry.ts').waitFor();
    const [logged] = (await prptJson(sandbox, ['stats', '--last', '1'])).turns;
    assert.deepEqual([logged.prompt, logged.filesChanged], ['Annotate src/retry.ts', ['src/retry.ts']]);
    assert.ok(logged.agentUsage.outputTokens > 0);
  });

  it('come back from the window when the store is lost', async () => {
    const { sandbox } = journey;
    await finish(FIRST);
    sandbox.lose(storeFolder(stateFolder(sandbox.project, sandbox.env)));
    await waitFor('the rule', async () => /Never edit package/.test((await prpt(sandbox, ['constraints'])).stdout));
    await finish('Sort the exports of src/retry.ts');
    assert.match(journey.model.requests.at(-1).raw, /Never edit package\.json/);
  });

  it('give a prompt to the new one, also while that is still being saved', async () => {
    const { chat, editor, model, sandbox } = journey;
    await finish(FIRST);
    const store = openStore(stateFolder(sandbox.project, sandbox.env), { warn: assert.fail });
    const awaitsLock = () => readdirSync(store.folder).some((name) => name.startsWith('lock.'));
    await store.locked(async () => {
      await editor.palette('PromptPilot: New Session');
      await waitFor('the new session to wait for the store', awaitsLock);
      await chat.box.fill('Freeze delay in src/retry.ts');
      await chat.box.press('Enter');
      await chat.boxHolds('');
    });
    await waitFor('the request', () => model.requests.at(-1).userText.includes('Freeze delay'));
    assert.doesNotMatch(model.requests.at(-1).raw, /Never edit package\.json|Export delay/);
    await reaches(cardOf('Freeze delay'), 'finished');
    assert.equal(await chat.turns.count(), 1);
  });
});
