import { AGENT_NAMES } from '../installed';
import { explainError, failure } from '../launch';
import { type ObservedTurn, outcomeOf } from '../observed-turn';
import type { AgentOutcome } from '../turn';
import type { ProcessState } from './agent-process';
import type { TerminalHandle } from './handle';

/** A clean exit, or one on SIGHUP, SIGINT or SIGTERM: somebody asked for it. */
const REQUESTED_EXITS = [0, 129, 130, 143];

/** The turn's outcome, or null while it runs. */
export function concludeTurn(
  turn: ObservedTurn,
  state: ProcessState,
  { agent, start }: TerminalHandle,
  stopped: boolean,
): AgentOutcome | null {
  const name = AGENT_NAMES[agent];
  if (turn.end) {
    const outcome = outcomeOf([turn], turn.end);
    return { ...outcome, error: outcome.error && explainError(agent, outcome.error) };
  }
  if (state.kind === 'starting' || state.kind === 'running') return null;
  if (stopped) return outcomeOf([turn], 'interrupted');
  if (state.kind === 'never-started') {
    return failure(`The terminal did not start ${name}. Check that a new terminal opens, then send the prompt again.`);
  }

  const neverBegan = turn.prompt === null;
  if (neverBegan && start.slashCommand && state.code === 0) return outcomeOf([turn], 'finished');
  if (state.code === null || REQUESTED_EXITS.includes(state.code)) return outcomeOf([turn], 'interrupted');
  const moment = neverBegan ? 'before it took the prompt' : 'during the turn';
  return {
    ...outcomeOf([turn], 'failed'),
    error: `${name} exited with code ${state.code} ${moment}. Read its terminal for the cause, then send the prompt again.`,
    resumeFailed: neverBegan && start.thread !== null && state.code === 1,
  };
}
