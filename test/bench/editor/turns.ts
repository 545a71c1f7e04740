// From Enter to the model's first request, on each real agent with our hooks and one rule, beside the bare agent.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import { RULE } from '../../e2e/agents/by-hand';
import { openChat, reaches } from '../../e2e/editor/support/chat';
import { startEditor } from '../../e2e/editor/support/editor';
import { install } from '../../hook/support';
import { createSandbox, repositoryRoot } from '../../support/sandbox';
import { startModel } from '../../support/scripted-model';
import { waitFor } from '../../support/wait';
import { median } from './times';

const PROMPTS = 7;
/** About the shortest pause in which a person reads a reply. */
const PAUSE_MS = 1500;
const ARGS = { claude: ['--permission-mode', 'manual'], codex: ['--sandbox', 'danger-full-access'] };
const WITHOUT_HOOKS = { claude: `--settings '{"disableAllHooks":true}'`, codex: '--no-daemon --disable hooks' };
const TARGET = 2;
const counts = process.argv.slice(3).map(Number);

interface Span {
  enter: number;
  request: number;
}

const durationOf = (spans: Span[]) => median(spans.map(({ enter, request }) => request - enter));

/** The extension's log says when the prompt was routed and stored. */
function untilSending(spans: Span[], editorData: string) {
  const logs = join(editorData, 'logs');
  const times = readdirSync(logs, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('PromptPilot.log'))
    .flatMap((path) => readFileSync(join(logs, path), 'utf8').split('\n'))
    .flatMap((line) => (line.includes(': sending to ') ? Date.parse(line.slice(0, 23)) : []));
  return median(spans.map(({ enter }) => times.find((at) => at >= enter) - enter));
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

  const [followUps, typed, bare]: Span[][] = [[], [], []];
  await chat.chooseAgent(agent);
  await chat.newSession();
  await fromSidebar();
  for (let run = 0; run < PROMPTS; run++) {
    followUps.push(await fromSidebar());
    typed.push(await fromTerminal());
    await finishes();
  }
  assert.equal(await chat.frame.getByText('The agent was restarted').count(), 0);

  await editor.palette('Terminal: Kill All Terminals');
  await editor.palette('Terminal: Create New Terminal');
  await terminalShows('my project');
  await editor.page.keyboard.type(`${agent} ${ARGS[agent].join(' ')} ${WITHOUT_HOOKS[agent]}\n`);
  await terminalShows('for shortcuts');
  await fromTerminal();
  for (let run = 0; run < PROMPTS; run++) bare.push(await fromTerminal());
  await editor.palette('Terminal: Kill All Terminals');

  function cell(spans: Span[]) {
    const ratio = (durationOf(spans) / durationOf(bare)).toFixed(2);
    return `${Number(ratio) > TARGET ? `**${ratio}**` : ratio} (${durationOf(bare)} ms)`;
  }
  return {
    'A follow-up from the sidebar': cell(followUps),
    'Of that, until it is routed and stored': `${untilSending(followUps, editor.server.data)} ms`,
    'A prompt typed in our terminal': cell(typed),
  };
}

const table: Record<string, Record<string, string>> = {};

async function measure(fileCount: number) {
  const file = (n: number) => [`src/m${Math.floor(n / 20)}/file${n}.ts`, `export const limit = ${n % 100};\n`];
  const files = Object.fromEntries(Array.from({ length: fileCount }, (_, n) => file(n)));
  const [sandbox, model] = [createSandbox({ files, agents: Object.keys(ARGS) }), await startModel()];
  sandbox.useModel(model);
  await install(sandbox, { approve: true });
  sandbox.write({ '.promptpilot/constraints.md': `- ${RULE}\n` });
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
  console.log(
    `Enter to the first request ÷ the same in the bare agent (its time), medians of ${PROMPTS}. Target: ${TARGET}.`,
  );
  console.table(table);
}
