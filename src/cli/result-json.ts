// A turn as `prpt --json` and `prpt show --json` print it.
import { refusalsOf } from '../session/constraints/enforcement';
import { ownFiles } from '../turn/changes';
import type { Checkout } from '../turn/checkout';
import { isQuestion, type TurnWithFigures } from '../turn/find-turn';
import { readSteps } from '../turn/steps/log';

export function resultJson({ store, stateFolder }: Checkout, { turn, event, receipt }: TurnWithFigures): object {
  const { id: turnId, sessionId, decision, agent, changes, verify, lastMessage, error, broken, notes, warnings } = turn;
  const { steps, requests } = readSteps(store, turn);
  const refused = refusalsOf(stateFolder, sessionId, turnId).filter(({ wasAllowed }) => !wasAllowed);
  return {
    ...(decision ?? { route: event?.route ?? null, reason: event?.reason ?? null, spec: event?.spec ?? null }),
    context: event ? event.context : turn.context,
    status: event?.status ?? (isQuestion(turn) ? 'asked' : turn.phase),
    agent: event ? event.agent : agent,
    filesChanged: event ? event.filesChanged : changes && ownFiles(changes),
    agentUsage: receipt?.agent?.usage ?? null,
    verify,
    checks: turn.checks ?? null,
    receipt,
    warnings,
    lastMessage,
    error,
    brokenConstraints: broken,
    notes,
    refusals: refused.map(({ constraint, subject }) => ({ constraint, target: subject })),
    commits: changes?.commits ?? [],
    leftOut: changes?.leftOut ?? [],
    prompt: turn.prompt,
    steps: steps.map(({ revision, order, replaces, ...step }) => step),
    requests,
    turnId,
    sessionId,
  };
}
