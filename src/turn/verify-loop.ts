import type { AgentOutcome } from '../agents/turn';
import { estimateTokens } from '../models/tokens';
import { contextFor } from '../session/context';
import { emptySession } from '../session/session';
import { messageOf } from '../workspace/errors';
import { takeSnapshot } from '../workspace/snapshots/take';
import type { Pilot } from './pilot';
import { taskOf } from './plan';
import { runTests, type TestResult } from './verify';
import { launch, pathsOf, type Runner, type VerifySettings, type Work, withChanges } from './work';

/** Runs the tests after a turn that changed files, and sends a failure back to the agent while retries remain. */
export async function verified(pilot: Pilot, work: Work, runner: Runner, settings: VerifySettings): Promise<Work> {
  const retries = work.verify?.retries ?? 0;
  const changedNothing = work.changes?.files.length === 0 && retries === 0;
  if (work.outcome.status !== 'finished' || changedNothing) return work;

  runner.onVerify();
  const { signal } = runner;
  const tests = await runTests({ ...pilot, ...settings, filesChanged: pathsOf(work), signal }).catch(
    (error: unknown): TestResult => {
      const detail = signal.aborted ? 'Stopped before the tests ended.' : messageOf(error);
      return { status: 'not-run', command: settings.command, detail, output: '' };
    },
  );
  const verify = { status: tests.status, command: tests.command, detail: tests.detail, retries };
  const tested = { ...work, verify };
  if (signal.aborted) return { ...tested, outcome: { ...work.outcome, status: 'interrupted' } };
  if (tests.status !== 'failed' || retries >= settings.retries) return tested;
  const retried = await sendBack(pilot, tested, tests, runner);
  return verified(pilot, { ...retried, verify: { ...verify, retries: retries + 1 } }, runner, settings);
}

async function sendBack(pilot: Pilot, work: Work, tests: TestResult, runner: Runner): Promise<Work> {
  const { turn, outcome } = work;
  const resume = outcome.threadId;
  const task = [
    ...(resume === null ? [taskOf(turn.plan)] : []),
    `The tests fail after your change. Fix the cause, and keep to the task's constraints.`,
    `Command: ${tests.command}\n${tests.detail}`,
    tests.output,
  ].join('\n\n');
  const { constraints } = await pilot.store.read();
  const context = contextFor({ ...emptySession(), constraints }, { agent: turn.agent, resumed: false });
  // If this snapshot fails, so does the next one, which then reports it.
  const since = turn.snapshot && (await takeSnapshot(pilot, { since: turn.snapshot }).catch(() => turn.snapshot));
  const retry = await launch(turn, runner, { task, context, resume, slashCommand: false });
  const retryTokens = work.retryTokens + estimateTokens(task + (context ?? ''));
  return withChanges(pilot, { ...work, outcome: combined(outcome, retry), retryTokens }, since);
}

function combined(first: AgentOutcome, second: AgentOutcome): AgentOutcome {
  return {
    ...second,
    threadId: second.threadId ?? first.threadId,
    lastMessage: second.lastMessage ?? first.lastMessage,
    usage: first.usage && second.usage && [...first.usage, ...second.usage],
    replacedOutputs: [...first.replacedOutputs, ...second.replacedOutputs],
    denied: second.denied ?? first.denied,
  };
}
