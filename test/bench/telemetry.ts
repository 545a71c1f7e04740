// How `prpt stats` and the panel cope with a long log. The panel runs in the real editor, beside a probe extension
// that shares its extension host and records the longest pause of that process.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { dayFiles, logFolder } from '../../src/telemetry/log/files';
import { stateFolder } from '../../src/workspace/state-folder';
import { startEditor } from '../e2e/editor/support/editor';
import { createSandbox, repositoryRoot } from '../support/sandbox';
import { waitFor } from '../support/wait';
import { leftAlone, minutesAgo, output, smallCall, turn, usage, writeLog } from '../telemetry/events';

const SIZES = [10_000, 100_000];
const EVENTS_PER_TURN = 5;
const LOG_MINUTES = 28 * 24 * 60;
const RUNS = 7;

const sandbox = createSandbox();
const state = stateFolder(sandbox.project, sandbox.env);
const pauses = join(sandbox.root, 'pauses');

function fillLog(size: number) {
  rmSync(logFolder(state), { recursive: true, force: true });
  const prompt = 'Fix the retry delay in src/retry.ts and keep the public API as it is. '.repeat(3);
  const memory = {
    ...turn().memory,
    history: Array(6).fill('Fixed the retry delay. Files: src/retry.ts'),
    lastMessage: prompt,
  };
  const rest = {
    prompt,
    memory,
    smallModelCalls: [smallCall()],
    agentUsage: [usage('claude-haiku-4-5', 90_000, 80_000, 900)],
  };
  const turns = size / EVENTS_PER_TURN;
  const events = Array.from({ length: turns }, (_, index) => {
    const at = minutesAgo((LOG_MINUTES * (turns - index)) / turns);
    const shortened = output({ at });
    return [
      leftAlone({ at }),
      leftAlone({ at }),
      leftAlone({ at }),
      shortened,
      turn({ ...rest, at, replacedOutputs: [shortened.id] }),
    ];
  });
  writeLog(state, events.flat());
  return dayFiles(state).reduce((bytes, { path }) => bytes + readFileSync(path).length, 0);
}

function medianTime(args: string[]) {
  const times = Array.from({ length: RUNS }, () => {
    const started = performance.now();
    execFileSync(process.execPath, args, { cwd: sandbox.project, env: sandbox.env });
    return performance.now() - started;
  });
  return times.sort((a, b) => a - b)[Math.floor(RUNS / 2)];
}

function installProbe() {
  const manifest = {
    name: 'probe',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.99.0' },
    main: 'main.cjs',
    activationEvents: ['*'],
  };
  const program = `exports.activate = () => {
    let last = performance.now();
    require('fs').writeFileSync(${JSON.stringify(pauses)}, '');
    setInterval(() => {
      const pause = performance.now() - last;
      if (pause > 5) require('fs').appendFileSync(${JSON.stringify(pauses)}, pause + '\\n');
      last = performance.now();
    }, 1);
  };`;
  const folder = join(sandbox.root, 'editor', 'extensions', 'test.probe-1.0.0');
  sandbox.write({ 'package.json': JSON.stringify(manifest), 'main.cjs': program }, folder);
}

async function timePanel(editor, turns: number) {
  rmSync(pauses, { force: true });
  const window = await editor.openWindow({ folder: sandbox.project });
  await waitFor('the probe', () => existsSync(pauses));
  // As for a user who comes from the sidebar: the extension is active and the editor has settled.
  await window.showView('PromptPilot');
  await window.webview('textarea');
  await sleep(5000);
  sandbox.write({ pauses: '' }, sandbox.root);

  await window.palette('PromptPilot: Show Telemetry');
  const started = performance.now();
  const panel = await window.webview('.turns tbody tr');
  const usable = performance.now() - started;
  await panel.getByText('Kept on this machine').waitFor();
  const complete = performance.now() - started;
  assert.equal(await panel.locator('.totals .figure').first().textContent(), turns.toLocaleString('en-US'));

  writeLog(state, [turn({ prompt: 'A live turn' })]);
  await panel.getByLabel('Filter turns').fill('live');
  await panel.getByRole('row').getByRole('button', { name: 'A live turn' }).click();
  await panel.getByRole('heading', { name: 'Receipt' }).waitFor();
  const longestPause = Math.max(...readFileSync(pauses, 'utf8').split('\n').map(Number));
  await window.page.close();
  return { usable, complete, longestPause };
}

const results = [];
installProbe();
const editor = await startEditor(sandbox);
try {
  await editor.page.close();
  for (const size of SIZES) {
    const megabytes = fillLog(size) / 2 ** 20;
    const panel = await timePanel(editor, size / EVENTS_PER_TURN);
    const stats = medianTime([join(repositoryRoot, 'dist', 'prpt.cjs'), 'stats', '--last', '10']);
    results.push({ megabytes, stats, bareNode: medianTime(['-e', '']), ...panel });
  }
} finally {
  await editor.close();
  sandbox.remove();
}

const ROWS = {
  megabytes: ['log (MB)', ''],
  stats: ['prpt stats --last 10 (ms)', 'under 300'],
  bareNode: ['  of which starting Node (ms)', ''],
  usable: ['panel shows its first rows (ms)', 'under 1000'],
  complete: ['panel has read the whole log (ms)', 'grows at most 10x'],
  longestPause: ['longest pause of the extension host (ms)', 'under 50'],
};
const table = Object.entries(ROWS).map(([key, [name, target]]) => {
  const [small, large] = results.map((result) => result[key]);
  return [
    name,
    {
      '10,000 events': Math.round(small),
      '100,000 events': Math.round(large),
      growth: Number((large / small).toFixed(1)),
      target,
    },
  ];
});
console.table(Object.fromEntries(table));
