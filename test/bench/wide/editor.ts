// What only the real editor shows: the packaged extension in code-server.
import assert from 'node:assert/strict';
import { passThrough } from '../../../src/routing/route';
import { newTurnId } from '../../../src/session/turn-ids';
import { appendSteps } from '../../../src/turn/steps/log';
import { newRun, newTurn } from '../../../src/turn/turn';
import { addTurn, removeEntry } from '../../../src/turn/turn-store';
import { THIS_PROCESS } from '../../../src/workspace/owner';
import { button, openChat } from '../../e2e/editor/support/chat';
import { startEditor } from '../../e2e/editor/support/editor';
import { requestFor } from '../../support/small-model';
import { waitFor } from '../../support/wait';
import { commandsOf, pathOf, projectOf, REPLY } from './inputs';
import { median, percentile, race, row, type Scene, timer } from './measure';
import { latenciesOf, scrolling, TIME_KEYS, typing } from './smoothness';

const REVIEWED_FILES = 200;
const STEP_EVERY_MS = 100;
const SETTLE_MS = 1500;

/** Stores a turn as `prpt` would. */
async function plant({ store, checkout }, sessionId: string, stepCount: number, fields = {}) {
  const prompt = 'Run the tests';
  const usual = {
    ...{ sessionId, id: newTurnId(store), source: 'cli', owner: THIS_PROCESS, prompt, phase: 'finished' },
    ...{ agent: 'claude', decision: passThrough(requestFor(prompt), 'A clear task.'), lastMessage: REPLY },
    run: newRun(checkout.folder, Date.now()),
  };
  const turn = await store.locked(() => addTurn(store, newTurn({ ...usual, ...fields })));
  appendSteps(checkout, turn, commandsOf(stepCount));
  return turn;
}

async function smoothness(chat) {
  await chat.box.fill('');
  await chat.frame.waitForTimeout(SETTLE_MS);
  return { typing: percentile(await typing(chat), 0.95), scrolling: percentile(await scrolling(chat), 0.95) };
}

/** Typing and scrolling beside 5 turns, beside a running turn of 2,000 steps, and beside 500 turns. */
async function measureChat({ project, chat, sessionId }) {
  const { frame } = chat;
  for (let turn = 2; turn < 5; turn++) await plant(project, sessionId, 10);
  const few = await smoothness(chat);

  const running = await plant(project, sessionId, 2000, { phase: 'running', lastMessage: null });
  await button(frame, /earlier steps$/).waitFor();
  const stepper = setInterval(() => appendSteps(project.checkout, running, commandsOf(1)), STEP_EVERY_MS);
  const steps = await smoothness(chat).finally(() => clearInterval(stepper));
  await project.store.locked(() => removeEntry(project.store, running));

  let last;
  for (let turn = 5; turn < 500; turn++) last = await plant(project, sessionId, 10);
  await frame.locator(`[id="${last.id}"]`).waitFor();
  const showEarlier = "document.querySelector('.earlier')?.click(), document.querySelectorAll('.turn').length";
  await waitFor('all turns', async () => (await frame.evaluate(showEarlier)) >= 500, 120_000);
  return { few, steps, turns: await smoothness(chat) };
}

function smooth(doing: 'typing' | 'scrolling', beside: 'steps' | 'turns', what: string) {
  return row(`editor-${doing}-${beside}`, what, 'Beside 5 turns', 1.5, async (input) => {
    input.smoothness ??= measureChat(input);
    const figures = await input.smoothness;
    return [figures[beside][doing], figures.few[doing]];
  });
}

/** From Enter in the palette to the first changed line on screen. */
function opening({ editor, project }, command: string, title: string) {
  const { page } = editor;
  let mark: string;
  async function before() {
    // The editor shows its closed view again for a moment, so each opening has a line of its own to wait for.
    mark = `mark${Date.now()}`;
    project.shell(`sed -i "6s/;.*/; ${mark}/" ${pathOf(0)}`);
    await page.waitForTimeout(SETTLE_MS);
    await page.keyboard.press('F1');
    await page.locator('.quick-input-widget input').fill(`>${command}`);
    await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: title }).waitFor();
  }
  async function open() {
    await page.keyboard.press('Enter');
    await page.waitForFunction(
      `[...document.querySelectorAll('.multiDiffEntry:has(.line-insert)')].some((entry) => entry.textContent.includes('${mark}'))`,
    );
  }
  return timer(open, { before, after: () => editor.palette('View: Close All Editors') });
}

/** Each view has a window of its own, since the editor keeps the files that another has loaded. */
async function openings(input, command: string, title: string) {
  await input.editor.reload();
  input.chat = await timedChat(input.editor);
  await input.editor.page.locator('.activitybar .badge-content', { hasText: `${REVIEWED_FILES}` }).waitFor();
  const open = opening(input, command, title);
  return { first: await open(), later: median([await open(), await open(), await open()]) };
}

function review(name: string, what: string, figure: 'first' | 'later') {
  return row(name, what, 'Git’s view of them', 1.5, async (input) => {
    input.gits ??= await openings(input, 'git.viewChanges', 'Git: Open Changes');
    if (!input.ours) {
      input.ours = await openings(input, 'promptpilot.reviewChanges', 'Review Changes');
      await input.editor.palette('PromptPilot: Close Review');
    }
    return [input.ours[figure], input.gits[figure]];
  });
}

async function activation({ editor }) {
  const { page } = editor;
  // The list draws only the rows that fit.
  const usualSize = page.viewportSize();
  await page.setViewportSize({ ...usualSize, height: 1800 });
  await editor.palette('Developer: Show Running Extensions');
  const ours = page.locator('.runtime-extensions-editor .extension', { hasText: 'PromptPilot' });
  const time = await waitFor('the time', async () => /Activation: (\d+)ms/.exec(await ours.innerText())?.[1]);
  await editor.palette('View: Close All Editors');
  await page.setViewportSize(usualSize);
  return [Number(time), 50];
}

async function timedChat(window) {
  const chat = await openChat(window);
  await chat.frame.evaluate(TIME_KEYS);
  return chat;
}

export const editor: Scene = {
  async open(atEnd) {
    const project = projectOf(atEnd, REVIEWED_FILES, () => 300);
    const change = (name) => `sed -i "s/${name} =/${name}b =/" packages/*/*/*.ts`;
    await project.turn('First', change('value5'));
    project.shell(change('value100'));
    const { sessionId } = await project.turn('Second', change('value200'));
    const settings = { 'promptpilot.normalizer': 'heuristic', 'git.enabled': true };
    const window = await startEditor(project, { settings });
    atEnd(window.close);
    return { project, editor: window, chat: await timedChat(window), sessionId };
  },
  rows: [
    row('editor-activation', 'Activation, by the editor’s own count', 'The limit', 1, activation),
    review('editor-review-first', 'A window’s first review of 200 files shows a line', 'first'),
    review('editor-review-later', 'A later review of 200 files shows a line', 'later'),
    row('editor-card', 'A turn that another process stores has its card', 'The limit', 1, async (input) => {
      const { project, chat, sessionId } = input;
      let turn;
      async function show() {
        turn = await plant(project, sessionId, 1);
        await chat.frame.waitForFunction((id) => document.getElementById(id), turn.id);
      }
      const after = () => project.store.locked(() => removeEntry(project.store, turn));
      return race(timer(show, { after }), async () => 200);
    }),
    smooth('typing', 'steps', 'Key to paint, p95, beside 2,000 steps and 10 more a second'),
    smooth('scrolling', 'steps', 'Scroll frame, p95, beside 2,000 steps and 10 more a second'),
    smooth('typing', 'turns', 'Key to paint, p95, with 500 turns shown'),
    smooth('scrolling', 'turns', 'Scroll frame, p95, with 500 turns shown'),
    row('editor-decision', 'Enter to an offline decision on screen', 'The limit', 1, async ({ editor, chat }) => {
      const decisions = await latenciesOf(chat, async () => {
        for (let run = 0; run < 7; run++) {
          // Nothing polls the page meanwhile, because that would be measured too.
          await chat.frame.locator('#prompt').fill(`Set the delay in package.json to ${run}00 and log it`);
          await editor.page.waitForTimeout(150);
          await editor.page.keyboard.press('Enter');
          await editor.page.waitForTimeout(700);
        }
      });
      assert.equal(decisions.length, 7);
      return [median(decisions), 100];
    }),
  ],
};
