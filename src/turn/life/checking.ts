// Runs the project's checks, and the command of verify, when the agent has stopped. The editor, `prpt` and hooks share it.

import { join } from 'node:path';
import { quote } from 'shell-quote';
import { endedWith } from '../../agents/events';
import { projectChecks } from '../../checks/project-checks';
import { checksIn } from '../../checks/recognise';
import type { CheckRun } from '../../checks/record';
import { commandFor, runTests, type TestRequest } from '../../checks/run-tests';
import { covers, endOf } from '../../checks/verdict';
import { inert } from '../../text/inert';
import { messageOf } from '../../workspace/errors';
import { pathInside } from '../../workspace/paths';
import { ownFiles } from '../changes';
import type { Checkout } from '../checkout';
import { type BegunTurn, isRunning, type Turn } from '../turn';
import { readTurn, updateTurn } from '../turn-store';
import type { After } from '../watch-files';
import { feed, move } from './feed';
import { finishTurn } from './finish';
import { changesOf, checksOf, failedBefore, rootOfWork } from './verdict';

/** Verify is one more check, for one window or one run of `prpt`. Its retries and deadline hold for all. */
export interface Verify {
  /** Where it runs. */
  folder: string;
  /** Null detects the test runner. */
  command: string | null;
  retries: number;
  timeoutSeconds: number;
}

export interface Checking {
  verify: Verify | null;
  signal: AbortSignal;
  onCheck?(command: string): void;
}

export interface Round {
  /** The turn's changes, if they were looked at. */
  after?: After;
  /** What to tell the agent, if a failure goes back to it. That is counted already, so it cannot go back for ever. */
  failure?: string;
}

const USUAL = { retries: 1, timeoutSeconds: 300 };

export async function checkRound(checkout: Checkout, begun: BegunTurn, checking: Checking): Promise<Round> {
  const { store } = checkout;
  const { verify, signal } = checking;
  const commands = projectChecks(store);
  if (!verify && commands.length === 0) return {};
  const turn = { ...begun, run: readTurn(store, begun)?.run ?? begun.run };

  const after = await changesOf(checkout, turn);
  const retries = turn.run.checkRetries;
  const hasCode = checksOf(checkout, turn, after.changes).state !== 'none';
  const verifies = verify && (retries > 0 || !after.changes || ownFiles(after.changes).length > 0);
  const due = [
    ...(hasCode ? commands : []).map((command) => ({ folder: checkout.folder, command })),
    ...(verifies ? [verify] : []),
  ];
  if (due.length === 0) return { after };

  await move(store, turn, { kind: 'checking' });
  const runs = await runChecks(checkout, turn, after, due, checking);
  if (signal.aborted) await markStopped(checkout, turn);
  const fresh = runs.filter(({ run }) => run.status === 'failed' && !run.failedBefore);
  const goesBack = fresh.length > 0 && !signal.aborted && retries < (verify ?? USUAL).retries;
  const checkRetries = retries + (goesBack ? 1 : 0);
  await updateTurn(store, turn, ({ run }) => ({
    verify: verifyOf(runs, checkRetries),
    run: run && { ...run, checkRetries },
  }));
  // If the count cannot be saved, the next round would send the agent back again.
  const isCounted = turn.owner !== null || store.whyUnsaved() === null;
  return goesBack && isCounted
    ? { failure: failureOf(fresh.map(({ run, output }) => ({ ...run, output }))) }
    : { after };
}

/** For a turn that has ended, at the user's click. Nothing goes back to the agent. */
export async function checkNow(
  checkout: Checkout,
  turn: BegunTurn,
  commands: string[],
  signal: AbortSignal,
): Promise<void> {
  const after = { changes: turn.changes, warnings: [] };
  const due = commands.map((command) => ({ folder: checkout.folder, command }));
  await runChecks(checkout, turn, after, due, { verify: null, signal });
  const now = readTurn(checkout.store, turn);
  if (now && !isRunning(now)) await finishTurn(checkout, turn, { after });
}

interface Ran {
  run: CheckRun;
  /** More of it than is stored. */
  output: string;
}

/** Leaves out what has passed since the last change to code, and stores each run on the turn. */
async function runChecks(
  checkout: Checkout,
  turn: BegunTurn,
  { changes }: After,
  due: Pick<Verify, 'folder' | 'command'>[],
  { verify, signal, onCheck }: Checking,
): Promise<Ran[]> {
  const { store, env } = checkout;
  const root = rootOfWork(checkout, changes);
  const known = checksOf(checkout, turn, changes).runs;
  const ran: Ran[] = [];
  for (const { folder: asked, command } of due) {
    const folder = root === checkout.folder ? asked : join(root, pathInside(checkout.folder, asked) ?? '');
    const filesChanged = ownFiles(changes).flatMap((file) => pathInside(folder, join(root, file)) ?? []);
    const request: TestRequest = {
      folder,
      command,
      filesChanged,
      env,
      signal,
      timeoutSeconds: (verify ?? USUAL).timeoutSeconds,
    };
    const name = nameFrom(root, folder, await commandFor(request));
    const standsFor = (run: CheckRun): boolean => name !== null && covers(run, name, root);
    if (signal.aborted || ran.some(({ run }) => standsFor(run))) continue;
    const passed = known.find((run) => run.status === 'passed' && standsFor(run));
    if (passed) {
      ran.push({ run: passed, output: '' });
      continue;
    }
    if (name) onCheck?.(name);
    await updateTurn(store, turn, () => ({ checking: name ?? undefined }));
    const { run, output } = await runOne(request, name);
    const marked =
      run.status === 'failed' && (await failedBefore(checkout, turn, changes, run))
        ? { ...run, failedBefore: true }
        : run;
    await updateTurn(store, turn, (stored) => ({
      checking: undefined,
      run: stored.run && { ...stored.run, checkRuns: [...stored.run.checkRuns, marked] },
    }));
    ran.push({ run: marked, output });
  }
  return ran;
}

/** The same words in a package's folder are another check. */
function nameFrom(root: string, folder: string, command: string | null): string | null {
  const inside = pathInside(root, folder);
  return inside && command ? `cd ${quote([inside])} && ${command}` : command;
}

async function runOne(request: TestRequest, name: string | null): Promise<Ran> {
  const at = Date.now();
  const { status, detail, output, failureDigest } = await runTests(request).catch((error: unknown) => ({
    status: 'not-run' as const,
    detail: request.signal.aborted ? 'Stopped before the tests ended.' : messageOf(error),
    output: '',
    failureDigest: undefined,
  }));
  const run: CheckRun = {
    command: name ?? '',
    status: status === 'not-run' ? 'unknown' : status,
    detail,
    by: 'promptpilot',
    isPartial: name !== null && checksIn(name, request.folder).some(({ isPartial }) => isPartial),
    output: status === 'failed' ? endOf(output) : '',
    ...(status === 'failed' && { failureDigest }),
    at,
    endedAt: Date.now(),
  };
  return { run, output };
}

/** The one result that the receipt and the log have: the worst. */
function verifyOf(ran: Ran[], retries: number): Turn['verify'] {
  const runs = ran.map(({ run }) => run);
  const [worst] = (['failed', 'unknown', 'passed'] as const).flatMap((wanted) =>
    runs.filter(({ status }) => status === wanted),
  );
  if (!worst) return null;
  const { status, command, detail } = worst;
  return { status: status === 'unknown' ? 'not-run' : status, command: command || null, detail, retries };
}

async function markStopped(checkout: Checkout, turn: BegunTurn): Promise<void> {
  const last = turn.run.prompts.at(-1)?.end?.outcome;
  if (last) await feed(checkout, turn, endedWith(turn.agent, { ...last, status: 'interrupted' }));
}

export function failureOf(runs: Pick<CheckRun, 'command' | 'detail' | 'output'>[]): string {
  const request = "The tests fail after your change. Fix the cause, and keep to the task's constraints.";
  const reports = runs.flatMap(({ command, detail, output }) => [`Command: ${command}\n${detail}`, output]);
  // What a check prints is not the user's words, so it must attach nothing.
  return [request, ...reports].map(inert).join('\n\n');
}
