// npm run bench:compression -- [corpus folder] [--tokenjuice <its executable>] [--cases]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { compress } from '../../src/compress/compress';
import { type Case, lostFacts, readCorpus } from '../compress/corpus';
import { fixture } from '../compress/samples';

const HEAD_AND_TAIL_CHARACTERS = 2_000;
const PEER_TIMEOUT_MS = 10_000;
const MB = 1_000_000;
const CLI = fileURLToPath(new URL('../../dist/prpt.cjs', import.meta.url));

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { tokenjuice: { type: 'string' }, cases: { type: 'boolean' } },
});
const corpus = readCorpus(positionals[0]);
const scratch = mkdtempSync(join(tmpdir(), 'bench-compression-'));
const percent = (share: number) => `${(share * 100).toFixed(1)}%`;
const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

function median(numbers: number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function headAndTail({ output }: Case): string {
  if (output.length <= HEAD_AND_TAIL_CHARACTERS * 2) return output;
  return `${output.slice(0, HEAD_AND_TAIL_CHARACTERS)}\n…\n${output.slice(-HEAD_AND_TAIL_CHARACTERS)}`;
}

/** Null if it fails or runs out of time. */
function tokenjuice({ command, output, exitCode }: Case): string | null {
  const run = spawnSync(options.tokenjuice, ['reduce-json'], {
    input: JSON.stringify({ toolName: 'exec', command, combinedText: output, exitCode }),
    env: { PATH: process.env.PATH, HOME: scratch, TOKENJUICE_STATS: 'off' },
    encoding: 'utf8',
    timeout: PEER_TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  return run.status === 0 ? JSON.parse(run.stdout).inlineText : null;
}

/** A reducer that fails is scored as if it had left the output alone. */
function score(reduce: (sample: Case) => string | null) {
  const results = corpus.map((sample) => {
    const reduced = reduce(sample);
    const text = reduced ?? sample.output;
    return {
      ...sample,
      failed: reduced === null,
      text,
      before: Buffer.byteLength(sample.output),
      after: Buffer.byteLength(text),
    };
  });
  const open = results.filter(({ verbatim }) => !verbatim);
  const facts = sum(results.map(({ mustKeep }) => mustKeep.length));
  const lost = sum(results.map(({ text, mustKeep }) => lostFacts(text, mustKeep).length));
  const altered = results.filter(({ verbatim, text, output }) => verbatim && text !== output);
  return {
    'facts kept': `${facts - lost}/${facts} (${percent(1 - lost / facts)})`,
    'verbatim altered': `${altered.length}/${results.length - open.length}`,
    grew: results.filter(({ before, after }) => after > before).length,
    failed: results.filter(({ failed }) => failed).length,
    saved: percent(1 - sum(open.map(({ after }) => after)) / sum(open.map(({ before }) => before))),
    median: percent(median(open.map(({ before, after }) => 1 - after / before))),
  };
}

function describeCase(sample: Case) {
  const { text, family, reason } = compress(sample);
  const bytes = Buffer.byteLength(sample.output);
  const lost = lostFacts(text, sample.mustKeep).length;
  return { bytes, saved: percent(1 - Buffer.byteLength(text) / bytes), lost, by: family ?? reason };
}

const COLD_RUN = `
  const output = require('fs').readFileSync(0, 'utf8');
  const start = performance.now();
  require(process.argv[1]).compress({ command: process.argv[2], output, exitCode: 1 });
  console.log(performance.now() - start);`;
const REPORT_USAGE = `process.on('exit', () => require('fs').writeSync(3, JSON.stringify(process.resourceUsage())));`;

function runNode(args: string[], input: Buffer) {
  const start = performance.now();
  const run = spawnSync(process.execPath, args, {
    input,
    env: { HOME: scratch },
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    maxBuffer: 20 * MB,
  });
  if (run.status !== 0) throw new Error(`Measuring failed: ${run.stderr}`);
  return { ...run, ms: Math.round(performance.now() - start) };
}

/** 20 KB is the compressor alone, loaded and run once as in the hook. The larger sizes are all of `prpt compress`. */
function describeSpeed({ command, output }: Pick<Case, 'command' | 'output'>) {
  const coldRun = () => runNode(['-e', COLD_RUN, join(scratch, 'compress.cjs'), command], Buffer.alloc(20_000, output));
  const cold = median(Array.from({ length: 5 }, () => Number(String(coldRun().stdout))));
  const cli = ['-r', join(scratch, 'usage.cjs'), CLI, 'compress', '--command', command, '--exit-code', '1'];
  const [small, large] = [MB, 10 * MB].map((bytes) => runNode(cli, Buffer.alloc(bytes, output)));
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(large.output[3]));
  return {
    '20 KB, ms': Number(cold.toFixed(1)),
    '1 MB, ms': small.ms,
    '10 MB, ms': large.ms,
    '10 MB, CPU ms': Math.round((userCPUTime + systemCPUTime) / 1_000),
    '10 MB, peak MB': Math.round(maxRSS / 1024),
    saved: percent(1 - large.stdout.length / (10 * MB)),
  };
}

try {
  if (options.cases) console.table(Object.fromEntries(corpus.map((sample) => [sample.name, describeCase(sample)])));
  console.table({
    PromptPilot: score((sample) => compress(sample).text),
    'head and tail': score(headAndTail),
    ...(options.tokenjuice && { tokenjuice: score(tokenjuice) }),
  });

  buildSync({
    entryPoints: [fileURLToPath(new URL('../../src/compress/compress.ts', import.meta.url))],
    outfile: join(scratch, 'compress.cjs'),
    bundle: true,
    minify: true,
    platform: 'node',
  });
  writeFileSync(join(scratch, 'usage.cjs'), REPORT_USAGE);
  const repeated = [
    'pytest-verbose',
    'jest-many-assertions',
    'pylint',
    'request-log',
    'audit-log',
    'tqdm',
    'grep-flood',
    'find',
    'git-diff-lockfile',
  ];
  const inputs = {
    ...Object.fromEntries(repeated.map((name) => [name, fixture(name)])),
    'one line': { command: 'make', output: 'error: a[1] = (b: "c"); ' },
    'one character': { command: 'make', output: '=' },
    'short lines': { command: 'make', output: '1\n2\n' },
    newlines: { command: 'make', output: '\n' },
  };
  console.table(Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, describeSpeed(input)])));
} finally {
  rmSync(scratch, { recursive: true });
}
