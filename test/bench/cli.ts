// Start-up of `prpt`, and its time and memory on inputs far above the usual size.
import { spawnSync } from 'node:child_process';
import { OFFLINE, PRPT } from '../support/prpt';
import { createSandbox } from '../support/sandbox';

const PROMPT = 'Fix the failing auth test. Keep the public API stable and do not touch migrations.';
const box = createSandbox({ files: { 'src/auth.ts': '', 'test/auth.test.ts': '' } });
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function time(args, input = '') {
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd: box.project,
    env: box.env,
    input,
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return { milliseconds: performance.now() - started, stderr: String(stderr) };
}

function timeAndMemory(what, args, input) {
  const report = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
  const { milliseconds, stderr } = time(['--import', report, PRPT, ...args], input);
  return { what, ms: Math.round(milliseconds), 'peak MB': Math.round(Number(/peak (\d+)/.exec(stderr)[1]) / 1024) };
}

const dryRun = ['--dry-run', ...OFFLINE];
const pairs = Array.from({ length: 31 }, () => [time(['-e', '0']), time([PRPT, ...dryRun, PROMPT])]);
const [bare, ours] = [0, 1].map((side) => median(pairs.map((pair) => pair[side].milliseconds)));
console.log(
  `prpt --dry-run: ${ours.toFixed(0)} ms, ${(ours / bare).toFixed(2)} times node -e 0 (${bare.toFixed(0)} ms)`,
);

const repeated = (line, bytes) => Array.from({ length: bytes / line(0).length }, (_, index) => line(index)).join('');
const prose = (index) => `Handle case ${index} in src/auth.ts and keep its test green.\n`;
const logLine = (index) => `2026-01-01T10:00:00Z INFO request ${index} served in ${index % 90} ms\n`;
const rows = [];
for (const bytes of [10e3, 100e3, 1e6]) {
  rows.push(timeAndMemory(`prompt of ${bytes / 1e3} KB`, dryRun, repeated(prose, bytes)));
  box.write({
    'handoff.md': `## Goal\nShip it\n## Open items\n${repeated((index) => `- ${prose(index)}`, bytes * 0.95)}`,
  });
  rows.push(timeAndMemory(`handoff of ${bytes / 1e3} KB`, ['bootstrap']));
  time([PRPT, 'new-session']);
}
for (const bytes of [500e3, 5e6, 50e6]) {
  rows.push(
    timeAndMemory(`output of ${bytes / 1e6} MB`, ['compress', '--command', './serve'], repeated(logLine, bytes)),
  );
}

box.write(Object.fromEntries(Array.from({ length: 100_000 }, (_, n) => [`packages/p${n % 500}/file${n}.ts`, ''])));
box.git('add', '--all');
box.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message', 'Grow');
rows.push(timeAndMemory('prompt, 100,000 files', [...dryRun, PROMPT]));

console.table(rows);
box.remove();
