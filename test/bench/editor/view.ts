// The sidebar's figures, from the packaged extension in code-server. No agent is installed, so none competes for the CPU.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { button, type Chat, openChat, reaches } from '../../e2e/editor/support/chat';
import { type Editor, startEditor } from '../../e2e/editor/support/editor';
import { specReply } from '../../e2e/editor/support/replies';
import { vsixPath } from '../../e2e/editor/support/server';
import { createSandbox } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { waitFor } from '../../support/wait';
import { latenciesOf, scrolling, TIME_KEYS, typing } from './smoothness';
import { spread } from './times';

const ANSWER =
  'Use **exponential backoff**:\n\n```ts\nconst delay = base * 2 ** attempt;\n```\n\n- Cap it\n- Add `jitter`';
const DECISIONS = 20;

const rows: Record<string, { measured: string; target: string }> = {};

/** The editor's own figure, which covers loading the code and running `activate`. */
async function measureActivation(editor: Editor) {
  const extensions = editor.page.locator('.runtime-extensions-editor .extension');
  const ours = extensions.filter({ hasText: 'PromptPilot' });
  const times = [];
  let unasked = 0;
  // The list draws only the rows that fit.
  const usualSize = editor.page.viewportSize();
  await editor.page.setViewportSize({ ...usualSize, height: 1800 });
  async function listRunning() {
    await editor.palette('View: Close All Editors');
    await editor.palette('Developer: Show Running Extensions');
    await extensions.first().waitFor();
  }
  for (let run = 0; run < 3; run++) {
    await editor.page.waitForTimeout(4000);
    await listRunning();
    unasked += await ours.count();
    await openChat(editor);
    await listRunning();
    times.push(Number(await waitFor('the time', async () => /Activation: (\d+)ms/.exec(await ours.innerText())?.[1])));
    await editor.showView('Explorer');
    await editor.reload();
  }
  await editor.page.setViewportSize(usualSize);
  rows.Activation = { measured: `${times.join(', ')} ms`, target: 'under 50 ms' };
  rows['Activated before it is used'] = { measured: `${unasked} of ${times.length} starts`, target: 'never' };
}

async function chooseNormalizer(label: string) {
  await editor.palette('PromptPilot: Choose Small Model');
  await editor.page.getByPlaceholder(/^The normalizer/).waitFor();
  await editor.pick(label);
}

async function measureChat(chat: Chat, turnsSent: number, turns: number) {
  await chooseNormalizer('Automatic');
  const cards = chat.frame.locator('.turn');
  for (let turn = turnsSent; turn < turns; turn++) {
    model.scriptSmall(specReply({ route: 'answer', intent: 'explain', answer: ANSWER }));
    await chat.frame.locator('#prompt').fill(`How should attempt ${turn} back off?`);
    await editor.page.keyboard.press('Enter');
    await reaches(cards.last().filter({ hasText: `attempt ${turn} back` }), 'answered');
  }
  const earlier = button(chat.frame, 'Show earlier turns');
  while (await earlier.count()) await earlier.click();
  const shown = `${await cards.count()} turns`;
  const target = turns === 5 ? '' : 'as with 5';
  rows[`Key to paint, ${shown}`] = { measured: spread(await typing(chat)), target };
  rows[`Scroll frame, ${shown}`] = { measured: spread(await scrolling(chat)), target };

  await chooseNormalizer('Offline rules');
  const decisions = await latenciesOf(chat, async () => {
    for (let run = 0; run < DECISIONS; run++) {
      // Nothing polls the page meanwhile, because that would be measured too.
      await chat.frame.locator('#prompt').fill(`Set the delay in src/module-${run}.ts to ${run}00 and log it`);
      await editor.page.waitForTimeout(150);
      await editor.page.keyboard.press('Enter');
      await editor.page.waitForTimeout(1200);
    }
  });
  assert.equal(decisions.length, DECISIONS);
  rows[`Enter to offline decision, ${shown}`] = { measured: spread(decisions), target: 'under 100 ms' };
}

async function measureHugePaste(chat: Chat) {
  await editor.page.evaluate(() => navigator.clipboard.writeText('INFO the request was served now\n'.repeat(2 ** 15)));
  await chat.box.press('ControlOrMeta+V');
  await button(chat.frame, /^Pasted text/).waitFor();
  rows['Key to paint, after pasting 1 MB'] = { measured: spread(await typing(chat)), target: '' };
}

const files = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`src/module-${index}.ts`, '']));
const sandbox = createSandbox({ files });
const model = await startModel();
sandbox.useModel(model);
const editor = await startEditor(sandbox, { settings: { 'promptpilot.letSlmAnswer': true } });
try {
  await measureActivation(editor);
  const chat = await openChat(editor);
  await chat.frame.evaluate(TIME_KEYS);
  await measureChat(chat, 0, 5);
  await measureChat(chat, 5 + DECISIONS, 500);
  await measureHugePaste(chat);
  rows['.vsix'] = { measured: `${(statSync(vsixPath).size / 1e6).toFixed(2)} MB`, target: 'under 1.5 MB' };
} finally {
  console.table(rows);
  await editor.close();
  model.close();
  sandbox.remove();
}
