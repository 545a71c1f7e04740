// A turn of ours from its decision, through the agent and the tests, to its receipt.

import type { OnEvent } from '../../agents/events';
import { estimateTokens } from '../../agents/tokens';
import type { AgentOutcome, AgentRequest } from '../../agents/turn';
import { rollsOverUnasked } from '../../session/rollover-rule';
import { readSession } from '../../session/store';
import { threadIn } from '../../session/threads';
import type { Start } from '../carry';
import type { Checkout } from '../checkout';
import { isTypedCommand, taskOf } from '../plan';
import type { BegunTurn, DecidedTurn } from '../turn';
import { readTurn } from '../turn-store';
import { isDue } from '../watch/due-snapshot';
import { filesOf } from '../watch/looks';
import { snapshotAlongside, whileCopyingWrites } from '../watch-files';
import { beginAfresh, beginTurn } from './begin';
import { type Checking, checkRound, type Round } from './checking';
import { feeding, moveLocked } from './feed';
import { type Finished, finishTurn } from './finish';
import { outcomeIn } from './outcome';
import { LAUNCH_VARIABLE, launchValue } from './which-turn';

/** How the editor or `prpt` runs the agent. */
export interface Runner extends Pick<AgentRequest, 'agent' | 'cwd' | 'args' | 'hooks'>, Omit<Start, 'agent'> {
  checking: Checking;
  launch(request: AgentRequest, onEvent: OnEvent): Promise<AgentOutcome>;
}

/** Null if the turn was cancelled before it was sent. */
export async function runTurn(
  checkout: Checkout,
  decided: DecidedTurn,
  runner: Runner,
): Promise<Finished<BegunTurn> | null> {
  const turn = await beginTurn(checkout, decided, { ...runner, agent: runner.agent.id });
  return turn && carryOn(checkout, turn, await launch(checkout, turn, runner), runner);
}

/** Everything that follows the agent's first run. */
export async function carryOn(
  checkout: Checkout,
  turn: BegunTurn,
  first: AgentOutcome,
  runner: Runner,
): Promise<Finished<BegunTurn>> {
  if (first.resumeFailed && turn.run.resume !== null) {
    const fresh = await beginAfresh(checkout, turn, { ...runner, agent: runner.agent.id });
    return carryOn(checkout, fresh, await launch(checkout, fresh, runner), runner);
  }
  for (;;) {
    const isFinished = outcomeIn(readTurn(checkout.store, turn)?.run ?? turn.run).status === 'finished';
    const { after, failure } = isFinished ? await checkRound(checkout, turn, runner.checking) : ({} as Round);
    if (failure === undefined) return finishTurn(checkout, turn, { after });
    await sendBack(checkout, turn, runner, failure);
  }
}

export async function sendBack(checkout: Checkout, turn: BegunTurn, runner: Runner, words: string): Promise<void> {
  const { store } = checkout;
  const resume = readTurn(store, turn)?.run?.threadId ?? null;
  const task = resume === null ? `${taskOf(turn)}\n\n${words}` : words;
  const context = resume === null ? turn.context : null;
  await store.locked(async () => {
    const stored = readTurn(store, turn);
    const retryTokens = (stored?.run?.retryTokens ?? 0) + estimateTokens(task + (context ?? ''), turn.agent);
    const change = { run: stored?.run && { ...stored.run, retryTokens } };
    await moveLocked(store, stored, { kind: 'sentBack', by: 'prompt', change });
  });
  await launch(checkout, turn, runner, { task, context, resume, slashCommand: false, images: [] });
}

function launch(
  checkout: Checkout,
  turn: BegunTurn,
  runner: Runner,
  change: Partial<AgentRequest> = {},
): Promise<AgentOutcome> {
  const { agent, cwd, args, hooks, memory } = runner;
  // The user went back to that thread for what it holds.
  const isKept = threadIn(readSession(checkout.store, turn.sessionId), turn.run.resume)?.state === 'kept';
  const request = {
    agent,
    cwd,
    args,
    hooks,
    task: taskOf(turn) ?? '',
    context: turn.context,
    resume: turn.run.resume,
    slashCommand: isTypedCommand(turn),
    images: turn.images.map(({ path }) => path),
    model: turn.wants.model,
    mode: turn.wants.mode,
    rollsOver: !isKept && rollsOverUnasked({ agent: agent.id, memory, rollover: checkout.settings.rollover }),
    env: { [LAUNCH_VARIABLE]: launchValue(turn) },
  };
  // A snapshot that was put off begins once the agent has the prompt, so that it does not slow the delivery.
  let isSnapshotDue = isDue(filesOf(checkout, turn));
  function beginSnapshot(): void {
    if (isSnapshotDue) void snapshotAlongside(checkout, turn);
    isSnapshotDue = false;
  }
  const run = (): Promise<AgentOutcome> =>
    feeding(checkout, turn, (onEvent) =>
      runner.launch({ ...request, ...change }, (event) => {
        onEvent(event);
        beginSnapshot();
      }),
    ).finally(beginSnapshot);
  return hooks ? run() : whileCopyingWrites(checkout, turn, run);
}
