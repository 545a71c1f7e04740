// `prpt usage` beside ccusage, on generated transcripts. The arguments are a Node 22 and ccusage's dist/main.node.js.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { execa } from 'execa';
import { createUsageFeed } from '../../src/extension/telemetry/usage-feed';
import { loadPrices } from '../../src/models/prices';
import { HOUR_MS } from '../../src/text/time';
import { DEFAULT_SHARED_SETTINGS } from '../../src/workspace/shared-settings';
import { PRPT } from '../support/prpt';
import { createSandbox } from '../support/sandbox';
import { claudeThread, codexThread } from '../support/transcripts';

const MEGABYTES = 250;
const ROUNDS = 3;
const [node = process.execPath, ...ccusage] = process.argv.slice(2);
const result = 'ok 12 - the "token" bucket refills after each attempt, under its key (4 ms)\n'.repeat(40);
const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

const box = createSandbox({ git: false });
const written = { bytes: 0, threads: 0, requests: 0, tokens: 0 };

/** Threads of 200 requests, a third of them Codex's. */
function growTo(megabytes: number) {
  for (; written.bytes < megabytes * 2 ** 20; written.threads++) {
    const options = {
      cwd: `/code/project-${written.threads % 12}`,
      start: Date.now() - (written.threads + 1) * HOUR_MS,
    };
    const thread = written.threads % 3 === 2 ? codexThread(box.home, options) : claudeThread(box.home, options);
    for (let step = 0; step < 200; step++, written.requests++) {
      if (step % 10 === 0) thread.prompt(`Fix the failing test number ${step}`);
      const input = 20_000 + step * 900 + written.threads;
      thread.reply({ command: step % 10 < 9 && 'npm test', result, input, cached: input - 900, output: 200 });
      written.tokens += input + 200;
    }
    written.bytes += thread.save();
  }
}

/** Both programs run on the same Node, which reports its own peak memory and processor time. */
async function measure(args: string[]) {
  const start = performance.now();
  const options = { cwd: box.project, env: box.env, extendEnv: false };
  const { stdout, stderr } = await execa(node, ['--require', join(box.home, 'report.cjs'), ...args], options);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.split('\n').at(-1));
  const { totals } = JSON.parse(stdout);
  const tokens = totals.totalTokens ?? totals.inputTokens + totals.outputTokens;
  return {
    ms: performance.now() - start,
    cpuMs: (userCPUTime + systemCPUTime) / 1000,
    megabytes: maxRSS / 1024,
    tokens,
  };
}

const forgetIndex = () => rmSync(join(box.home, '.promptpilot'), { recursive: true, force: true });
const ours = () => measure([PRPT, 'usage', '--json']);
const RUNS = {
  ...(ccusage.length > 0 && { ccusage: () => measure([...ccusage, 'daily', '--json', '--offline']) }),
  'first scan': () => forgetIndex() ?? ours(),
  'later scan': ours,
};

async function compare(names: string[], rounds: number) {
  const runs = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) for (const name of names) runs[name].push(await RUNS[name]());
  console.log(written);
  const row = (each) =>
    Object.fromEntries(Object.keys(each[0]).map((key) => [key, Math.round(median(each.map((run) => run[key])))]));
  console.table(Object.fromEntries(names.map((name) => [name, row(runs[name])])));
}

async function longestPause() {
  forgetIndex();
  // The sidebar has loaded the prices long before.
  await loadPrices({});
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const feed = createUsageFeed({ env: box.env, settings: () => DEFAULT_SHARED_SETTINGS }, () => {});
  await feed.find({ by: 'session', days: 30, session: null });
  await feed.refresh();
  console.log('The panel’s feed pauses for', { mostMs: delay.max / 1e6, percentile99Ms: delay.percentile(99) / 1e6 });
}

try {
  writeFileSync(
    join(box.home, 'report.cjs'),
    "process.on('exit', () => require('fs').writeSync(2, '\\n' + JSON.stringify(process.resourceUsage())));",
  );
  growTo(MEGABYTES);
  await compare(Object.keys(RUNS), ROUNDS);
  await longestPause();
  growTo(10 * MEGABYTES);
  await compare(['first scan', 'later scan'], 1);
} finally {
  box.remove();
}
