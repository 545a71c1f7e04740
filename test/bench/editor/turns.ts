// From Enter to the model's first request, on each real agent, and where a follow-up's time goes.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import { openChat, reaches } from '../../e2e/editor/support/chat';
import { startEditor } from '../../e2e/editor/support/editor';
import { createSandbox, repositoryRoot } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { waitFor } from '../../support/wait';
import { median } from './times';

const LAUNCHES = 3;
const PROMPTS = 7;
/** About the shortest pause in which a person reads a reply. */
const PAUSE_MS = 1500;
const ARGS = { claude: ['--permission-mode', 'manual'], codex: ['--sandbox', 'danger-full-access'] };
const counts = process.argv.slice(3).map(Number);

interface Span {
  enter: number;
  request: number;
}

const durationOf = (spans: Span[]) => median(spans.map(({ enter, request }) => request - enter));

/** The extension's log has the time of each step of a turn. */
function profileOf(spans: Span[], editorData: string) {
  const logs = join(editorData, 'logs');
  const lines = readdirSync(logs, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('PromptPilot.log'))
    .flatMap((path) => readFileSync(join(logs, path), 'utf8').split('\n'))
    .map((line) => ({ line, at: Date.parse(line.slice(0, 23)) }));
  const steps = spans.map(({ enter, request }) => {
    const timeOf = (step: string) => lines.find(({ line, at }) => at >= enter && line.includes(step)).at;
    const [routed, sending] = [timeOf(' chose '), timeOf(': sending to ')];
    return [routed - enter, sending - routed, request - sending];
  });
  const [routing, snapshot, delivery] = [0, 1, 2].map((index) => median(steps.map((step) => step[index])));
  return { 'of which routing': routing, 'snapshot and store': snapshot, 'delivery and the agent': delivery };
}

async function measureAgent({ editor, chat, model }, agent: string) {
  let count = 0;
  const nextPrompt = () => `Set the limit in src/m0/file0.ts to ${++count}00 and log it`;

  /** Nothing polls the page between the two times, because that would be measured too. */
  async function pressEnter(input: Locator): Promise<Span> {
    await sleep(PAUSE_MS);
    await input.focus();
    let request: number;
    model.script(() => {
      request = Date.now();
      return { text: `Reply ${count}.` };
    });
    const enter = Date.now();
    await editor.page.keyboard.press('Enter');
    return { enter, request: await waitFor('the request', () => request) };
  }
  const finishes = () => reaches(chat.turns.filter({ hasText: `Reply ${count}.` }), 'finished');
  const terminalShows = (text: string) => waitFor(text, async () => (await editor.terminalText()).includes(text));

  async function fromSidebar() {
    await chat.box.fill(nextPrompt());
    const span = await pressEnter(chat.box);
    await finishes();
    return span;
  }

  async function fromTerminal() {
    const input = editor.page.locator('.terminal-wrapper.active .xterm-helper-textarea');
    await input.focus();
    await editor.page.keyboard.insertText(nextPrompt());
    await terminalShows(`to ${count}00`);
    const span = await pressEnter(input);
    await terminalShows(`Reply ${count}.`);
    return span;
  }

  const [launches, followUps, typed, bare]: Span[][] = [[], [], [], []];
  await chat.chooseAgent(agent);
  // The first launch also pays for the project's first snapshot and the agent's own first start.
  for (let run = 0; run <= LAUNCHES; run++) {
    await chat.newSession();
    const span = await fromSidebar();
    if (run > 0) launches.push(span);
  }
  for (let run = 0; run < PROMPTS; run++) {
    followUps.push(await fromSidebar());
    typed.push(await fromTerminal());
    await finishes();
  }
  assert.equal(await chat.frame.getByText('The agent was restarted').count(), 0);

  await editor.palette('Terminal: Kill All Terminals');
  await editor.palette('Terminal: Create New Terminal');
  await terminalShows('my project');
  await editor.page.keyboard.type(`${agent} ${ARGS[agent].join(' ')}${agent === 'codex' ? ' --no-daemon' : ''}\n`);
  await terminalShows('for shortcuts');
  await fromTerminal();
  for (let run = 0; run < PROMPTS; run++) bare.push(await fromTerminal());
  await editor.palette('Terminal: Kill All Terminals');

  const ratioTo = (spans: Span[]) => Number((durationOf(followUps) / durationOf(spans)).toFixed(2));
  return {
    launch: durationOf(launches),
    'follow-up': durationOf(followUps),
    ...profileOf(followUps, editor.server.data),
    'typed in our terminal': durationOf(typed),
    'typed in the bare agent': durationOf(bare),
    'follow-up / launch (target 0.25)': ratioTo(launches),
    'follow-up / our terminal (toward 2)': ratioTo(typed),
    'follow-up / bare agent': ratioTo(bare),
  };
}

const table: Record<string, Record<string, number>> = {};

async function measure(fileCount: number) {
  const file = (n: number) => [`src/m${Math.floor(n / 20)}/file${n}.ts`, `export const limit = ${n % 100};\n`];
  const files = Object.fromEntries(Array.from({ length: fileCount }, (_, n) => file(n)));
  const [sandbox, model] = [createSandbox({ files, agents: Object.keys(ARGS) }), await startModel()];
  sandbox.useModel(model);
  const editor = await startEditor(sandbox, {
    settings: {
      'promptpilot.normalizer': 'heuristic',
      'promptpilot.claudeArgs': ARGS.claude,
      'promptpilot.codexArgs': ARGS.codex,
    },
  });
  try {
    const chat = await openChat(editor);
    for (const agent of Object.keys(ARGS)) {
      for (const [row, value] of Object.entries(await measureAgent({ editor, chat, model }, agent))) {
        table[row] = { ...table[row], [`${agent}, ${fileCount} files`]: value };
      }
    }
  } catch (error) {
    await editor.page.screenshot({ path: join(repositoryRoot, 'out', 'failures', 'bench-turns.png') });
    throw error;
  } finally {
    await editor.close();
    model.close();
    sandbox.remove();
  }
}

try {
  for (const fileCount of counts.length > 0 ? counts : [500, 50_000]) await measure(fileCount);
} finally {
  console.log('Enter to the first request, median in ms');
  console.table(table);
}
