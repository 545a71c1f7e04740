// The second half of a turn: from a decision, through the agent and the tests, to a receipt.
import type { AgentOutcome } from '../agents/turn';
import { brokenConstraints } from '../session/constraints';
import type { MemoryMode } from '../session/memory';
import { type OpenTurn, openTurn, previewContext } from './open-turn';
import type { Pilot } from './pilot';
import type { Plan } from './plan';
import { type Recorded, recordAgentTurn } from './record';
import { verified } from './verify-loop';
import { launch, pathsOf, type Runner, type Work, withChanges } from './work';

export interface TurnResult extends Work, Recorded {
  brokenConstraints: { constraint: string; file: string }[];
}

export async function runTurn(pilot: Pilot, plan: Plan, memory: MemoryMode, runner: Runner): Promise<TurnResult> {
  const turn = await openTurn(pilot, plan, runner.agent.id, memory);
  return finishTurn(pilot, turn, await launch(turn, runner), runner);
}

/** Everything that follows the agent's first run. */
export async function finishTurn(
  pilot: Pilot,
  turn: OpenTurn,
  outcome: AgentOutcome,
  runner: Runner,
): Promise<TurnResult> {
  if (outcome.resumeFailed && turn.resume !== null) {
    const fresh = await withoutThread(pilot, turn);
    return finishTurn(pilot, fresh, await launch(fresh, runner), runner);
  }
  const first = await withChanges(pilot, { turn, outcome, changes: null, verify: null, retryTokens: 0 }, turn.snapshot);
  const work = runner.verify ? await verified(pilot, first, runner, runner.verify) : first;
  const savedByUser = runner.savedByUser?.();
  const agentsFiles = pathsOf(work).filter((path) => !savedByUser?.has(path));
  const broken = brokenConstraints(turn.constraints, agentsFiles);
  return { ...work, ...(await recordAgentTurn(pilot, work)), brokenConstraints: broken };
}

async function withoutThread({ store }: Pilot, turn: OpenTurn): Promise<OpenTurn> {
  const context = previewContext(turn.plan, await store.read(), turn.agent, 'bounded');
  const note = "The agent's earlier thread could not be resumed, so a fresh one got the bounded memory.";
  return { ...turn, resume: null, context, notes: [...turn.notes, note] };
}
