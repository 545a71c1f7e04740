// Runs the project's tests after a turn. The exit code is the verdict; no model is involved.

import { type FileHandle, open } from 'node:fs/promises';
import { delimiter, join, resolve } from 'node:path';
import { quote } from 'shell-quote';
import { compress } from '../compress/compress';
import { effectsOf } from '../shell/effects';
import { gitFolders } from '../workspace/checkouts';
import { messageOf } from '../workspace/errors';
import { findProgram } from '../workspace/programs';
import { inScratchFolder, runProgram } from '../workspace/run-program';
import type { Environment } from '../workspace/state-folder';
import { detectTestRunner } from '../workspace/test-runner';
import { judge, otherPrograms } from './judge';
import { checksAmong } from './recognise';
import { failureDigest, foundNoTests, isWatching, statusInSummary, wasNotInstalled } from './summary';

export interface TestRequest {
  folder: string;
  /** The user's own command line, or null to detect the runner. */
  command: string | null;
  /** Relative to `folder`. */
  filesChanged: string[];
  timeoutSeconds: number;
  env: Environment;
  signal: AbortSignal;
}

export interface TestResult {
  status: 'passed' | 'failed' | 'not-run';
  /** Null when no runner was found. */
  command: string | null;
  detail: string;
  /** Compressed, and small enough to send to the agent. */
  output: string;
  failureDigest?: string;
}

interface Launch {
  command: string;
  file: string;
  args: string[];
  shell: boolean;
}

const MAX_READ_BYTES = 8 * 2 ** 20;
const MAX_SENT_BYTES = 16_000;
/** A timer cannot wait much longer than 24 days, and nobody waits for more than one. */
const LONGEST_TIMEOUT_SECONDS = 86_400;

const WATCH_CHECK_MS = 500;
const WATCHED_BYTES = 4000;

/** The line that would run. Null if no runner is found. */
export async function commandFor(request: TestRequest): Promise<string | null> {
  return (await launchFor(request)).command;
}

/** Throws only when `signal` aborts. */
export async function runTests(request: TestRequest): Promise<TestResult> {
  const launch = await launchFor(request);
  if ('status' in launch) return launch;
  try {
    return await inScratchFolder(request.env, (scratch) => run(launch, request, join(scratch, 'output')));
  } catch (error) {
    request.signal.throwIfAborted();
    return { status: 'not-run', command: launch.command, detail: messageOf(error), output: '' };
  }
}

async function launchFor({ folder, command, filesChanged, env }: TestRequest): Promise<Launch | TestResult> {
  if (command?.trim()) return { command: command.trim(), file: command, args: [], shell: true };
  const runner = await detectTestRunner(folder, filesChanged);
  if (!runner) {
    return { status: 'not-run', command: null, detail: 'No test runner was found. Set a test command.', output: '' };
  }
  const { program, args, localFolders } = runner;
  const localPath = localFolders.map((local) => resolve(folder, local)).join(delimiter);
  const file = (await findProgram(program, { ...env, PATH: localPath })) ?? (await findProgram(program, env));
  const line = quote([program, ...args]);
  if (file) return { command: line, file, args, shell: false };
  return {
    status: 'not-run',
    command: line,
    detail: `${program} is not on PATH. Install it, or set a test command.`,
    output: '',
  };
}

async function run(
  { command, file, args, shell }: Launch,
  request: TestRequest,
  outputPath: string,
): Promise<TestResult> {
  const { folder, timeoutSeconds } = request;
  // The editor sets this for its own extension host. An Electron program under test would start as plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...inherited } = request.env;
  // With this most runners neither watch nor ask.
  const env = { CI: 'true', ...inherited };
  const watching = new AbortController();
  const deadline = AbortSignal.timeout(Math.ceil(Math.min(timeoutSeconds, LONGEST_TIMEOUT_SECONDS) * 1000));
  const signal = AbortSignal.any([request.signal, deadline, watching.signal]);
  // A file, so that any amount of output costs no memory and a server left running cannot hold a pipe open.
  const log = await open(outputPath, 'a+');
  const look = (): Promise<unknown> => readEnd(log, WATCHED_BYTES).then((end) => isWatching(end) && watching.abort());
  // The file is closed under a look that comes just as the program ends.
  const looking = setInterval(() => look().catch(() => {}), WATCH_CHECK_MS);
  try {
    const { exitCode } = await runProgram(file, args, { cwd: folder, env, signal, shell, outputFile: log.fd });
    request.signal.throwIfAborted();
    const raw = await readEnd(log, MAX_READ_BYTES);
    const output = lastPart(compress({ command, output: raw, exitCode, maxBytes: MAX_SENT_BYTES }).text);
    if (exitCode === null && watching.signal.aborted) {
      const detail = 'It began to watch for changes, and was ended.';
      return { status: statusInSummary(raw) ?? 'not-run', command, output, detail };
    }
    if (!deadline.aborted)
      return { ...verdict(command, folder, exitCode, raw), command, output, failureDigest: failureDigest(raw) };
    return {
      status: 'failed',
      command,
      output,
      detail: `Stopped after ${timeoutSeconds} s. A test hangs, or the timeout is too short.`,
    };
  } finally {
    clearInterval(looking);
    await log.close();
  }
}

function verdict(
  command: string,
  folder: string,
  exitCode: number | null,
  output: string,
): Pick<TestResult, 'status' | 'detail'> {
  if (exitCode === null) return { status: 'failed', detail: 'The tests were ended by a signal.' };
  if (wasNotInstalled(exitCode, output)) {
    const git = gitFolders(folder);
    const fix =
      git?.own === git?.shared
        ? 'Install it, or correct the test command.'
        : 'A new worktree has no dependencies: install them there, or give worktrees a set-up command.';
    return { status: 'not-run', detail: `The test runner is not installed. ${fix}` };
  }
  if (foundNoTests(command, exitCode, output)) return { status: 'not-run', detail: 'The runner found no tests.' };
  const effects = effectsOf(command, folder);
  const checks = checksAmong(effects, folder, []);
  if (exitCode === 0 && checks.some(({ run }) => run.exit === 'hidden')) {
    const ran = { command, exitCode, output, isBackground: false, endedAt: Date.now() };
    const { status, detail } = judge(ran, checks, otherPrograms(effects, checks));
    return { status: status === 'unknown' ? 'not-run' : status, detail };
  }
  return { status: exitCode === 0 ? 'passed' : 'failed', detail: `Exit code ${exitCode}.` };
}

async function readEnd(log: FileHandle, bytes: number): Promise<string> {
  const { size } = await log.stat();
  const position = Math.max(0, size - bytes);
  const { buffer } = await log.read({ buffer: Buffer.alloc(size - position), position });
  return textFromCut(buffer);
}

/** The compressor leaves output that it does not know whole. Runners put their summary last. */
function lastPart(text: string): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= MAX_SENT_BYTES) return text;
  const end = textFromCut(bytes.subarray(-MAX_SENT_BYTES));
  return `[Earlier output is left out.]\n${end.replace(/^.*\n(?=.)/, '')}`;
}

/** The cut may have landed inside a character. */
function textFromCut(bytes: Buffer): string {
  return bytes.toString().replace(/^\uFFFD+/, '');
}
