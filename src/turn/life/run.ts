// A turn of ours from its decision, through the agent and the tests, to its receipt.
import type { AgentOutcome, AgentRequest, Taken } from '../../agents/turn';
import type { Decision } from '../../routing/decision';
import { messageOf } from '../../workspace/errors';
import type { Start } from '../carry';
import type { Checkout } from '../checkout';
import { addLateReading, amendIfLate } from '../late-reading';
import { isTypedCommand, taskOf } from '../plan';
import type { BegunTurn, DecidedTurn } from '../turn';
import { beginAfresh, beginTurn } from './begin';
import { markTaken } from './feed';
import { type Ending, type Finished, finishTurn } from './finish';
import { LAUNCH_VARIABLE, launchValue } from './observe';

export type SendBack = (change: Partial<AgentRequest>) => Promise<AgentOutcome>;

/** Checks the agent's work before the turn ends, and may send the agent back. */
export type Verify = (turn: BegunTurn, first: AgentOutcome, sendBack: SendBack) => Promise<Ending>;

/** How the editor or `prpt` runs the agent. */
export interface Runner extends Pick<AgentRequest, 'agent' | 'cwd' | 'args' | 'hooks'>, Omit<Start, 'agent'> {
  verify: Verify | null;
  launch(request: AgentRequest, onTaken: (taken: Taken) => void): Promise<AgentOutcome>;
  /** The small model's reading, if the prompt goes without waiting for it. */
  later?: Promise<Decision> | undefined;
}

export interface TurnResult extends Finished<BegunTurn> {
  outcome: AgentOutcome;
}

export async function runTurn(checkout: Checkout, decided: DecidedTurn, runner: Runner): Promise<TurnResult> {
  const turn = await beginTurn(checkout, decided, { ...runner, agent: runner.agent.id });
  const warn = (error: unknown): void => checkout.store.warn(messageOf(error));
  const reading = runner.later?.then(async (decision) => {
    await addLateReading(checkout, turn, decision).catch(warn);
    return decision;
  });
  const result = await carryOn(checkout, turn, await launch(checkout, turn, runner), runner);
  reading?.then((decision) => amendIfLate(checkout, result, decision)).catch(warn);
  return result;
}

/** Everything that follows the agent's first run. */
export async function carryOn(
  checkout: Checkout,
  turn: BegunTurn,
  first: AgentOutcome,
  runner: Runner,
): Promise<TurnResult> {
  if (first.resumeFailed && turn.run.resume !== null) {
    const fresh = await beginAfresh(checkout, turn, { ...runner, agent: runner.agent.id });
    return carryOn(checkout, fresh, await launch(checkout, fresh, runner), runner);
  }
  const sendBack: SendBack = (change) => launch(checkout, turn, runner, change);
  const ending = (await runner.verify?.(turn, first, sendBack)) ?? { outcome: first };
  return { ...(await finishTurn(checkout, turn, ending)), outcome: ending.outcome };
}

export function takenListener(checkout: Checkout, turn: BegunTurn): (taken: Taken) => void {
  return (taken) =>
    void markTaken(checkout, turn, taken).catch((error: unknown) => checkout.store.warn(messageOf(error)));
}

function launch(
  checkout: Checkout,
  turn: BegunTurn,
  runner: Runner,
  change: Partial<AgentRequest> = {},
): Promise<AgentOutcome> {
  const { agent, cwd, args, hooks } = runner;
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
    env: { [LAUNCH_VARIABLE]: launchValue(turn) },
  };
  return runner.launch({ ...request, ...change }, takenListener(checkout, turn));
}
