// Typing and scrolling beside many turns and many steps, and how soon a request is on its card.
import { passThrough } from '../../../src/routing/route';
import { openCurrent, openStore } from '../../../src/session/store';
import { newTurnId } from '../../../src/session/turn-ids';
import { appendSteps } from '../../../src/turn/steps/log';
import { newRun, newTurn } from '../../../src/turn/turn';
import { addTurn } from '../../../src/turn/turn-store';
import { THIS_PROCESS } from '../../../src/workspace/owner';
import { stateFolder } from '../../../src/workspace/state-folder';
import { ASKS } from '../../e2e/agents/asking';
import { button, openChat } from '../../e2e/editor/support/chat';
import { endJourney, startJourney } from '../../e2e/editor/support/journey';
import { commandStep } from '../../e2e/view/support/cards';
import { requestFor } from '../../support/small-model';
import { waitFor } from '../../support/wait';
import { scrolling, TIME_KEYS, typing } from './smoothness';
import { spread } from './times';

const STEP_EVERY_MS = 100;
const SETTLE_MS = 3000;
const REQUESTS = 10;
const rows: Record<string, string> = {};

async function measureSteps({ sandbox, editor }) {
  const folder = sandbox.project;
  const store = openStore(stateFolder(folder, sandbox.env), { warn: console.error, root: folder });
  const sessionId = await openCurrent(store);
  const steps = (count: number) =>
    Array.from({ length: count }, () => commandStep('npm test', { at: Date.now(), output: 'ok\n'.repeat(300) }));

  async function plant(stepCount: number, fields = {}) {
    const decision = passThrough(requestFor('Run the tests'), 'A clear task.');
    const usual = { sessionId, id: newTurnId(store), source: 'cli', owner: THIS_PROCESS, prompt: 'Run the tests' };
    const done = {
      phase: 'finished',
      agent: 'claude',
      decision,
      run: newRun(folder, Date.now()),
      lastMessage: 'They **pass**.',
    };
    const turn = await store.locked(() => addTurn(store, newTurn({ ...usual, ...done, ...fields })));
    appendSteps({ store, folder }, turn, steps(stepCount));
    return turn;
  }

  async function measure(name: string, shown: RegExp, turns = 0) {
    await editor.reload();
    const chat = await openChat(editor);
    await button(chat.frame, shown).last().waitFor();
    await waitFor(
      'all turns',
      async () => {
        await chat.frame.evaluate("document.querySelector('.earlier')?.click()");
        return (await chat.frame.locator('.turn [aria-expanded]', { hasText: 'commands' }).count()) >= turns;
      },
      120_000,
    );
    await chat.frame.evaluate(TIME_KEYS);
    await chat.box.fill('');
    await chat.frame.waitForTimeout(SETTLE_MS);
    rows[`Key to paint, ${name}`] = spread(await typing(chat));
    rows[`Scroll frame, ${name}`] = spread(await scrolling(chat));
  }

  for (let turn = 0; turn < 5; turn++) await plant(10);
  await measure('5 turns', /^10 commands/);
  for (let turn = 5; turn < 500; turn++) await plant(10);
  await measure('500 turns', /^10 commands/, 500);
  const running = await plant(2000, { phase: 'running', lastMessage: null });
  const timer = setInterval(() => appendSteps({ store, folder }, running, steps(1)), STEP_EVERY_MS);
  await measure('and 2,000 steps, 10 more a second', /earlier steps$/).finally(() => clearInterval(timer));
}

/** Notes when an element first holds each command's file name. */
const firstSeen = (selector: string) => `
  window.seenAt = {};
  new MutationObserver(() => {
    const text = document.querySelector('${selector}')?.textContent.replaceAll('\\u00a0', ' ') ?? '';
    const name = /(?:Do you want to|Would you like to|Run this command)/.test(text) && text.match(/asked-\\d+.txt/g)?.at(-1);
    if (name) seenAt[name] ??= Date.now();
  }).observe(document.body, { subtree: true, childList: true, characterData: true })`;

async function measureRequests({ editor, model }, agent: string) {
  const { frame, send } = await openChat(editor);
  await frame.getByRole('combobox', { name: 'Mode', exact: true }).selectOption('ask');
  await editor.page.evaluate(firstSeen('.terminal-wrapper.active .xterm-rows'));
  await frame.evaluate(firstSeen('.request'));
  const names = Array.from({ length: REQUESTS }, (_, index) => `asked-${index}.txt`);
  // The pause lets the dialog before close, as a real model's time would.
  const later = (reply) => () => new Promise((resolve) => setTimeout(resolve, 700, reply));
  model.script(...names.map((name) => later(ASKS[agent].command(`touch ${name}`))));
  await send('Create approved.txt');
  const delays = [];
  for (const name of names) {
    const timeIn = (where) => waitFor(name, () => where.evaluate(`seenAt['${name}']`));
    delays.push((await timeIn(frame)) - (await timeIn(editor.page)));
    await button(frame, 'Allow').click();
  }
  rows[`Card after the terminal's dialog, ${agent}`] = spread(delays);
}

try {
  for (const agent of ['claude', 'codex', null]) {
    const journey = await startJourney({
      agents: agent ? [agent] : [],
      settings: { 'promptpilot.normalizer': 'heuristic' },
    });
    await (agent ? measureRequests(journey, agent) : measureSteps(journey)).finally(() => endJourney(journey));
  }
} finally {
  console.table(rows);
}
