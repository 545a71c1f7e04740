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

const MEASURE = `
  const output = require('fs').readFileSync(process.argv[2], 'utf8');
  const start = performance.now();
  const { reason } = require(process.argv[1]).compress({ command: process.argv[3], output, exitCode: 1 });
  console.log(JSON.stringify({ reason, ms: performance.now() - start, kilobytes: process.resourceUsage().maxRSS }));`;

/** Loads the bundled compressor in a new process and runs it once, as the hook does. */
function measure(command: string, piece: string, bytes: number): { reason: string; ms: number; kilobytes: number } {
  const input = join(scratch, 'output.txt');
  writeFileSync(input, Buffer.alloc(bytes, piece));
  const run = spawnSync(process.execPath, ['-e', MEASURE, join(scratch, 'compress.cjs'), input, command]);
  if (run.status !== 0) throw new Error(`Measuring ${command} failed: ${run.stderr}`);
  return JSON.parse(String(run.stdout));
}

function describeSpeed({ command, output }: Pick<Case, 'command' | 'output'>) {
  const cold = median(Array.from({ length: 5 }, () => measure(command, output, 20_000).ms));
  const [small, large] = [MB, 10 * MB].map((bytes) => measure(command, output, bytes));
  return {
    '20 KB, ms': Number(cold.toFixed(1)),
    '1 MB, ms': Math.round(small.ms),
    '10 MB, ms': Math.round(large.ms),
    '10 MB, peak MB': Math.round(large.kilobytes / 1024),
    result: large.reason,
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
