// What the hooks add to each tool call and prompt: their installed commands, beside an empty Node process in the same run.
// npm run bench:hook -- [rounds] [another built checkout, to compare with]
import { spawnSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { claudePayload, codexPayload, commandOf, pytestRun, runCommand } from '../hook/support';
import { createSandbox, repositoryRoot } from '../support/sandbox';
import { turnCases } from './hook-turns';

const ROUNDS = Number(process.argv[2] ?? 60);
const tests = pytestRun(270, { failing: true });
const matches = Array.from(
  { length: 190 },
  (_, line) =>
    `src/billing/invoices/rules/module_${line >> 4}.py:${line}:    total = apply_discount(total, basket.items[${line}], customer)\n`,
).join('');

// Its result stays long, so every family gets to look at it.
const typeErrors = Array.from(
  { length: 200 },
  (_, line) =>
    `src/billing/rule${line % 40}.ts(${line},7): error TS2339: Property 'field${line % 9}' does not exist on type 'Basket'.\n`,
).join('');

async function benchOf(checkout) {
  const box = createSandbox();
  const { install } = await import(pathToFileURL(resolve(checkout, 'test/hook/support.ts')).href);
  await install(box);
  const env = { ...box.env, CLAUDE_PROJECT_DIR: box.project };

  function timed(file, args, options = {}) {
    const start = performance.now();
    const { stdout } = spawnSync(file, args, { cwd: box.project, env, encoding: 'utf8', ...options });
    return { milliseconds: performance.now() - start, stdout };
  }

  const event = (agent, payload) => () =>
    timed('/bin/sh', ['-c', commandOf(box, agent)], { input: JSON.stringify(payload()) });

  mkdirSync(join(box.home, 'slug'));
  const envFile = join(box.root, 'env.sh');
  const start = {
    hook_event_name: 'SessionStart',
    session_id: 'session',
    transcript_path: join(box.home, 'slug', 'session.jsonl'),
  };
  await runCommand(box, commandOf(box, 'claude'), start, { env: { CLAUDE_ENV_FILE: envFile } });
  const tasks = join(box.env.TMPDIR, `claude-${process.getuid()}`, 'slug', 'session', 'tasks');
  mkdirSync(tasks, { recursive: true });

  function exitTrap() {
    const capture = join(tasks, 'task.output');
    writeFileSync(capture, tests);
    const file = openSync(capture, 'a');
    const script = `${readFileSync(envFile, 'utf8')}\npytest() { return 1; } && eval 'pytest -v' && pwd -P`;
    const { milliseconds } = timed('/bin/bash', ['-c', script], { stdio: ['ignore', file, file] });
    closeSync(file);
    return { milliseconds, stdout: readFileSync(capture, 'utf8') };
  }

  function persisted(bytes) {
    const output = pytestRun(Math.round(bytes / 74));
    const persistedOutputPath = join(box.root, `${bytes}.txt`);
    writeFileSync(persistedOutputPath, output);
    return event('claude', () => claudePayload(box, output.slice(0, 30_000), { persistedOutputPath }));
  }

  const cases = [
    { name: 'node -e 0', run: () => timed(process.execPath, ['-e', '0']) },
    { name: 'Claude Code, short output', run: event('claude', () => claudePayload(box, 'ok')) },
    { name: 'Claude Code, 20 KB of tests', run: event('claude', () => claudePayload(box, tests)) },
    {
      name: 'Claude Code, 20 KB of grep',
      run: event('claude', () => claudePayload(box, matches, { command: 'grep -rn total src' })),
    },
    {
      name: 'Claude Code, 20 KB of type errors',
      run: event('claude', () => claudePayload(box, typeErrors, { command: 'npx tsc' })),
    },
    { name: 'Claude Code, 20 KB failing (with bash)', run: exitTrap },
    { name: 'Codex, 20 KB of tests', run: event('codex', () => codexPayload(box, tests)) },
    { name: 'Claude Code, 200 KB of tests', run: persisted(200e3) },
    { name: 'Claude Code, 10 MB of tests', run: persisted(10e6), rounds: 3 },
    { name: 'Claude Code, 50 MB of tests', run: persisted(50e6), rounds: 1 },
  ].map((entry) => ({ rounds: ROUNDS, ...entry, results: [] }));
  return { box, cases };
}

const benches = [await benchOf(repositoryRoot)];
if (process.argv[3]) benches.push(await benchOf(process.argv[3]));
const [{ cases }, other] = benches;
const turns = await turnCases();
cases.push(...turns.cases.map((entry) => ({ rounds: ROUNDS, ...entry, results: [] })));

// Interleaved, so that a busy moment slows every case alike.
for (let round = 0; round < ROUNDS; round++) {
  for (const index of cases.keys()) {
    for (const { run, rounds, results } of benches.flatMap((bench) => bench.cases[index] ?? [])) {
      if (round < rounds) results.push(run());
    }
  }
}
for (const box of [...benches.map(({ box }) => box), ...turns.boxes]) box.remove();

const median = ({ results }) =>
  results.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b)[results.length >> 1];
const rows = cases.map((entry, index) => [
  entry.name,
  {
    'median ms': Number(median(entry).toFixed(1)),
    'times node -e 0': Number((median(entry) / median(cases[0])).toFixed(2)),
    ...(other?.cases[index] && { 'times the other': Number((median(entry) / median(other.cases[index])).toFixed(2)) }),
    'did its work': entry.results.every(({ stdout, worked }) => worked ?? stdout.includes('PromptPilot shortened')),
  },
]);
console.log(
  `Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, ${ROUNDS} rounds. Targets: 1.3 times before a call, 1.5 after 20 KB, 4 for a prompt in 1,000 files.`,
);
console.table(Object.fromEntries(rows));
