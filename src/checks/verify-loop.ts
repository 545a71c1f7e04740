// Runs the tests after a turn that changed files, and sends a failure back to the agent while retries remain.
import { join } from 'node:path';
import { endedWith } from '../agents/events';
import { inert } from '../text/inert';
import { ownFiles } from '../turn/changes';
import type { Checkout } from '../turn/checkout';
import { feed, move } from '../turn/life/feed';
import type { Ending } from '../turn/life/finish';
import { outcomeIn } from '../turn/life/outcome';
import type { SendBack, Verify } from '../turn/life/run';
import type { BegunTurn } from '../turn/turn';
import { readTurn } from '../turn/turn-store';
import type { Period } from '../turn/watch/writers';
import { changesIn } from '../turn/watch-files';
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
}

export function verifying(checkout: Checkout, verifier: Verifier): Verify {
  return (turn, sendBack) => verified(checkout, turn, verifier, sendBack);
}

async function verified(checkout: Checkout, begun: BegunTurn, verifier: Verifier, sendBack: SendBack): Promise<Ending> {
  const testRuns: Period[] = [];
  let ending: Ending = {};
  for (let retries = 0; ; retries++) {
    const turn = { ...begun, run: readTurn(checkout.store, begun)?.run ?? begun.run };
    const outcome = outcomeIn(turn.run);
    const after = await changesIn(checkout, turn, outcome, testRuns);
    const isUnchanged = after.changes && ownFiles(after.changes).length === 0 && retries === 0;
    if (outcome.status !== 'finished' || isUnchanged) return { ...ending, after };

    await move(checkout.store, turn, { kind: 'checking' });
    const from = Date.now();
    const tests = await test(checkout, ownFiles(after.changes), verifier);
    testRuns.push({ from, to: Date.now() });
    const verify = { status: tests.status, command: tests.command, detail: tests.detail, retries };
    if (verifier.signal.aborted) await markStopped(checkout, turn);
    if (verifier.signal.aborted || tests.status !== 'failed' || retries >= verifier.retries) return { after, verify };
    await sendBack(failureOf(tests));
    ending = { after, verify: { ...verify, retries: retries + 1 } };
  }
}

async function markStopped(checkout: Checkout, turn: BegunTurn): Promise<void> {
  const last = turn.run.prompts.at(-1)?.end?.outcome;
  if (last) await feed(checkout, turn, endedWith(turn.agent, { ...last, status: 'interrupted' }));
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

function failureOf({ command, detail, output }: TestResult): string {
  const request = "The tests fail after your change. Fix the cause, and keep to the task's constraints.";
  // What the tests print is not the user's words, so it must attach nothing.
  return [request, `Command: ${command}\n${detail}`, output].map(inert).join('\n\n');
}
