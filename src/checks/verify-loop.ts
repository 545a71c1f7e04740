// Runs the tests after a turn that changed files, and sends a failure back to the agent while retries remain.
import { join } from 'node:path';
import type { AgentOutcome } from '../agents/turn';
import { estimateTokens } from '../models/tokens';
import { inert } from '../text/inert';
import type { Period } from '../turn/authors';
import { ownFiles } from '../turn/changes';
import type { Checkout } from '../turn/checkout';
import type { Ending } from '../turn/life/finish';
import type { SendBack, Verify } from '../turn/life/run';
import { combined } from '../turn/outcomes';
import { taskOf } from '../turn/plan';
import { type BegunTurn, withNextPrompt } from '../turn/turn';
import { readTurn, updateTurn } from '../turn/turn-store';
import { type After, changesIn } from '../turn/watch-files';
import { messageOf } from '../workspace/errors';
import { pathInside } from '../workspace/paths';
import { runTests, type TestResult } from './run-tests';

export interface VerifySettings {
  /** Where the tests run. */
  folder: string;
  command: string | null;
  retries: number;
  timeoutSeconds: number;
}

interface Verifier extends VerifySettings {
  signal: AbortSignal;
  onVerify?: (() => void) | undefined;
  sendBack: SendBack;
}

export function verifying(checkout: Checkout, options: Omit<Verifier, 'sendBack'>): Verify {
  return (turn, first, sendBack) => verified(checkout, turn, first, { ...options, sendBack });
}

async function verified(checkout: Checkout, turn: BegunTurn, first: AgentOutcome, verifier: Verifier): Promise<Ending> {
  const testRuns: Period[] = [];
  const look = (outcome: AgentOutcome, earlier: After | undefined): Promise<After> => {
    const run = readTurn(checkout.store, turn)?.run ?? turn.run;
    return changesIn(checkout, { ...turn, run }, outcome, { testRuns, earlier: earlier?.changes ?? null });
  };
  let ending: Ending & { after: After } = { outcome: first, after: await look(first, undefined) };
  for (let retries = 0; ending.outcome.status === 'finished'; retries++) {
    const { outcome, after } = ending;
    if (after.changes && ownFiles(after.changes).length === 0 && retries === 0) return { outcome, after };

    await updateTurn(checkout.store, turn, () => ({ phase: 'verifying' }));
    const from = Date.now();
    const tests = await test(checkout, ownFiles(after.changes), verifier);
    testRuns.push({ from, to: Date.now() });
    const verify = { status: tests.status, command: tests.command, detail: tests.detail, retries };
    if (verifier.signal.aborted) return { outcome: { ...outcome, status: 'interrupted' }, after, verify };
    if (tests.status !== 'failed' || retries >= verifier.retries) return { outcome, after, verify };
    const retry = await sendBack(checkout, turn, outcome.threadId, tests, verifier);
    const whole = combined(outcome, retry);
    ending = { outcome: whole, after: await look(whole, after), verify: { ...verify, retries: retries + 1 } };
  }
  return ending;
}

function test({ env, folder: root }: Checkout, files: string[], verifier: Verifier): Promise<TestResult> {
  const { folder, command, timeoutSeconds, signal } = verifier;
  const filesChanged = files.flatMap((file) => pathInside(folder, join(root, file)) ?? []);
  verifier.onVerify?.();
  return runTests({ folder, command, timeoutSeconds, filesChanged, env, signal }).catch((error: unknown) => {
    const detail = signal.aborted ? 'Stopped before the tests ended.' : messageOf(error);
    return { status: 'not-run', command, detail, output: '' };
  });
}

async function sendBack(
  { store }: Checkout,
  turn: BegunTurn,
  resume: string | null,
  tests: TestResult,
  verifier: Verifier,
): Promise<AgentOutcome> {
  const failure = [
    `The tests fail after your change. Fix the cause, and keep to the task's constraints.`,
    `Command: ${tests.command}\n${tests.detail}`,
    tests.output,
  ];
  // What the tests print is not the user's words, so it must attach nothing.
  const task = [...(resume === null ? [taskOf(turn)] : []), ...failure.map(inert)].join('\n\n');
  const context = resume === null ? turn.context : null;
  const tokens = estimateTokens(task + (context ?? ''), turn.agent);
  await updateTurn(store, turn, ({ run }) => ({
    phase: 'running',
    run: run && { ...withNextPrompt(run, null), hookedDigest: null, retryTokens: run.retryTokens + tokens },
  }));
  return verifier.sendBack({ task, context, resume, slashCommand: false, images: [] });
}
