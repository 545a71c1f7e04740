// Snapshots beside `git status` on the same tree: the first, a warm one, and the disk used after 200 turns.
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { takeSnapshot } from '../../src/workspace/snapshots/take';
import { createSandbox, repositoryRoot } from '../support/sandbox';
import { checkoutOf } from '../support/snapshots';

const RUNS = 15;
const TURNS = Number(process.env.BENCH_TURNS ?? 200);
const TARGET_RATIO = 3;
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [5000, 50_000];

const pathOf = (n) => `packages/p${Math.floor(n / 1000)}/module${Math.floor(n / 20)}/file${n}.ts`;
const textOf = (n) =>
  Array.from({ length: 20 + (n % 120) }, (_, line) => `export const value${line} = compute(${n * line});\n`).join('');
const median = (runs) => runs.map(({ ms }) => ms).sort((a, b) => a - b)[runs.length >> 1];
const meanCpu = (runs) => runs.reduce((sum, { cpu }) => sum + cpu, 0) / runs.length;
const megabytes = (...args) =>
  Math.round(Number.parseInt(execFileSync('du', ['-sk', ...args], { encoding: 'utf8' }), 10) / 102.4) / 10;

/** Of this process and the children that it has waited for. Linux counts it in hundredths of a second. */
function cpuMs() {
  const ticks = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ').slice(11, 15);
  return 10 * ticks.reduce((sum, each) => sum + Number(each), 0);
}

async function timed(work) {
  const [started, used] = [performance.now(), cpuMs()];
  await work();
  return { ms: performance.now() - started, cpu: cpuMs() - used };
}

/** A program that takes one snapshot and prints the time that it took, as a hook or `prpt` would with nothing cached. */
function buildOneShot(box, checkout) {
  const outfile = join(box.root, 'one-shot.cjs');
  const contents = `import { takeSnapshot } from './src/workspace/snapshots/take';
    const started = performance.now();
    takeSnapshot(${JSON.stringify(checkout)}).then(() => console.log(performance.now() - started));`;
  buildSync({ stdin: { contents, resolveDir: repositoryRoot }, bundle: true, platform: 'node', outfile });
  return () => Number(execFileSync(process.execPath, [outfile], { env: box.env }));
}

async function measure(files) {
  const box = createSandbox();
  for (let n = 0; n < files; n++) box.write({ [pathOf(n)]: textOf(n) });
  box.git('-c', 'core.bigFileThreshold=1', 'add', '--all');
  box.git('-c', 'gc.auto=0', 'commit', '--quiet', '--message', 'Grow');
  const checkout = checkoutOf(box);
  let edits = 0;
  const editThreeFiles = () => {
    for (let n = 0; n < 3; n++) appendFileSync(join(box.project, pathOf((++edits * 7919) % files)), `// ${edits}\n`);
  };

  const first = await timed(() => takeSnapshot(checkout));
  const firstSize = megabytes(checkout.stateFolder);
  const inNewProcess = buildOneShot(box, checkout);
  const [status, warm, fresh] = [[], [], []];
  for (let run = 0; run < RUNS; run++) {
    editThreeFiles();
    status.push(await timed(() => box.git('status', '--porcelain')));
    warm.push(await timed(() => takeSnapshot(checkout)));
    editThreeFiles();
    fresh.push({ ms: inNewProcess() });
  }
  for (let turn = 0; turn < TURNS; turn++) {
    const since = await takeSnapshot(checkout);
    editThreeFiles();
    await takeSnapshot(checkout, { since });
  }
  function beside(runs, figure = median) {
    const ratio = figure(runs) / figure(status);
    return `${Math.round(figure(runs))} (${ratio.toFixed(1)}x${ratio > TARGET_RATIO ? ', missed' : ''})`;
  }
  const row = {
    files,
    'tree MB': megabytes(join(box.project, 'packages')),
    'git status ms': Math.round(median(status)),
    'warm ms': beside(warm),
    'warm, new process': beside(fresh),
    'git status CPU ms': Math.round(meanCpu(status)),
    'warm CPU ms': beside(warm, meanCpu),
    'first ms': Math.round(first.ms),
    'first CPU ms': first.cpu,
    'first MB': firstSize,
    [`MB after ${TURNS} turns`]: megabytes(checkout.stateFolder),
  };
  box.remove();
  return row;
}

async function main() {
  for (const files of sizes) console.table(await measure(files));
}

void main();
