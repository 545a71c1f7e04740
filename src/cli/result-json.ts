import type { Finished } from '../turn/life/finish';
import type { DecidedTurn } from '../turn/turn';
import { decisionJson } from './show-decision';

export function resultJson(decided: DecidedTurn, { turn, event, receipt }: Finished<DecidedTurn>): object {
  const { status, agent, filesChanged, verify, context, refusals = [] } = event;
  const { id: turnId, sessionId, lastMessage, error, broken: brokenConstraints, notes, warnings } = turn;
  return {
    ...decisionJson(decided, context),
    status,
    agent,
    filesChanged,
    agentUsage: receipt.agent?.usage ?? null,
    verify,
    receipt,
    warnings,
    lastMessage,
    error,
    brokenConstraints,
    notes,
    refusals,
    commits: turn.changes?.commits ?? [],
    leftOut: turn.changes?.leftOut ?? [],
    turnId,
    sessionId,
  };
}
