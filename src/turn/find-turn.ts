// Any turn of a project with its figures, for those who did not run it.
import { AgentId } from '../agents/turn';
import { refusalsOf } from '../session/constraints/enforcement';
import { isSessionId, SESSIONS } from '../session/layout';
import { isDeleted } from '../session/store';
import { timeOfEventId, type Unstamped } from '../telemetry/log/append';
import type { TurnEvent } from '../telemetry/log/events';
import { readLog } from '../telemetry/log/read';
import { ORDER_SLACK_MS, type Receipt, receiptFor } from '../telemetry/report/receipt';
import { receiptLines } from '../telemetry/report/receipt-lines';
import type { Checkout } from './checkout';
import { agentEvent, routedEvent } from './life/log-entry';
import { outcomeIn } from './life/outcome';
import { hasBegun, isDecided, isRunning, newTurn, type Turn, type TurnRef } from './turn';
import { entryIds, readTurn } from './turn-store';

/** The figures are null while it runs, and for an earlier release's turn that the log does not have. */
export interface TurnWithFigures {
  turn: Turn;
  event: Unstamped<TurnEvent> | null;
  receipt: Receipt | null;
}

const ENDED = ['answered', 'finished', 'failed', 'interrupted'];

/** Takes a whole id, or a start that only one has. Without one it is the latest turn that has begun. */
export async function findTurn(checkout: Checkout, start?: string): Promise<TurnWithFigures | null> {
  const { store } = checkout;
  const refs = store
    .list(SESSIONS)
    .filter(isSessionId)
    .flatMap((sessionId) => entryIds(store, sessionId).map((id): TurnRef => ({ sessionId, id })))
    .filter(({ id }) => id.startsWith(start ?? ''))
    .sort((one, other) => (one.id < other.id ? 1 : -1));
  if (start && refs.length > 1) throw new Error(`More than one turn begins with "${start}".`);

  for (const ref of refs) {
    const turn = readTurn(store, ref);
    if (turn && (start || isRunning(turn) || ENDED.includes(turn.phase) || isQuestion(turn))) {
      const event = isRunning(turn) ? null : await eventOf(checkout, turn);
      return { turn, event, receipt: event && (await receiptFor(event, checkout, store.warn)) };
    }
  }
  return onlyLogged(checkout, start ?? '');
}

/** It ended at our own question. */
export const isQuestion = ({ decision, phase }: Turn): boolean =>
  decision?.route === 'clarify' && ['asking', 'unsent'].includes(phase);

/** The log may be off, so it is asked only about a turn from before outcomes were stored. */
async function eventOf(checkout: Checkout, turn: Turn): Promise<Unstamped<TurnEvent> | null> {
  const endedAt = turn.run?.prompts.findLast(({ end }) => end)?.end?.at;
  if (hasBegun(turn) && endedAt !== undefined) {
    return agentEvent(turn, outcomeIn(turn.run), refusalsOf(checkout.stateFolder, turn.sessionId, turn.id), endedAt);
  }
  if (isDecided(turn) && (turn.phase === 'answered' || isQuestion(turn))) return routedEvent(turn);
  return logged(checkout, ({ id }) => id === turn.id, turn.id);
}

/** In format 1 the log is all that `prpt` kept of a turn. */
async function onlyLogged(checkout: Checkout, start: string): Promise<TurnWithFigures | null> {
  const { store } = checkout;
  const isWanted = ({ id, sessionId }: TurnEvent): boolean => id.startsWith(start) && !isDeleted(store, sessionId);
  const event = await logged(checkout, isWanted, null);
  if (!event) return null;
  const { id, sessionId, source, prompt, status, verify } = event;
  const receipt = await receiptFor(event, checkout, store.warn);
  const turn = newTurn({
    ...{ id, sessionId, source, prompt, verify, owner: null, createdAt: Date.parse(event.at) - event.milliseconds },
    phase: status === 'asked' ? 'unsent' : status,
    agent: AgentId.safeParse(event.agent).data ?? null,
    receipt: receiptLines(receipt),
  });
  return { turn, event, receipt };
}

/** The latest such event. The search ends at the time with which `turnId` begins. */
async function logged(
  { stateFolder, settings }: Checkout,
  isWanted: (event: TurnEvent) => boolean,
  turnId: string | null,
): Promise<TurnEvent | null> {
  const earliest = turnId === null ? 0 : timeOfEventId(turnId) - ORDER_SLACK_MS;
  for await (const lines of readLog(stateFolder, settings.retentionDays)) {
    for (const { content: event } of lines) {
      if (typeof event === 'string') continue;
      if (event.type === 'turn' && isWanted(event)) return event;
      if (Date.parse(event.at) < earliest) return null;
    }
  }
  return null;
}
