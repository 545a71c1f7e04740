// The end of a turn: its changes, its receipt, its event in the log and its line in memory.
import type { AgentOutcome } from '../../agents/turn';
import { sumIfKnown } from '../../models/prices';
import { refusalsOf } from '../../session/constraints/enforcement';
import { recordTurn, type Spent, titleFrom, withUndone } from '../../session/memory';
import type { Session } from '../../session/session';
import { readSession, type Store, writeSession } from '../../session/store';
import { threadIn, withThread, withTold } from '../../session/threads';
import { appendEvent, type Unstamped } from '../../telemetry/log/append';
import type { TurnEvent } from '../../telemetry/log/events';
import { type Receipt, receiptFor } from '../../telemetry/report/receipt';
import { receiptLines, verifyLine } from '../../telemetry/report/receipt-lines';
import { unique } from '../../text/lists';
import { messageOf } from '../../workspace/errors';
import { brokenIn } from '../broken';
import { ownFiles } from '../changes';
import type { Checkout } from '../checkout';
import { type BegunTurn, type DecidedTurn, hasBegun, type Turn } from '../turn';
import { readTurn, writeTurn } from '../turn-store';
import { type After, changesIn } from '../watch-files';
import { addSteering, withThreadOf, writeBinding } from './feed';
import { agentEvent, routedEvent, wordsToRemember } from './log-entry';

export interface Ending {
  outcome: AgentOutcome;
  /** Given if they have been looked at since the agent last ran. */
  after?: After;
  verify?: Turn['verify'];
  isProvisional?: boolean;
  endedAt?: number;
}

export interface Finished<T extends Turn = Turn> {
  turn: T;
  event: Unstamped<TurnEvent>;
  receipt: Receipt;
}

/** The agents' commands that are no work on the project, so that "it" in the next prompt cannot mean them. */
const HOUSEKEEPING = /^\s*\/(clear|compact|context|cost|help|model|status|usage)(\s|$)/;

/** A turn that is finished again is amended, and still counts once. */
export async function finishTurn(checkout: Checkout, begun: BegunTurn, ending: Ending): Promise<Finished<BegunTurn>> {
  const { store } = checkout;
  const { outcome, verify = begun.verify, endedAt = Date.now() } = ending;
  const latest = (): BegunTurn => {
    const stored = readTurn(store, begun);
    return stored && hasBegun(stored) ? stored : begun;
  };
  for (const text of outcome.steering) await addSteering(checkout, begun, text);
  const { changes, warnings: unseen } = ending.after ?? (await changesIn(checkout, latest(), outcome));
  const refusals = refusalsOf(checkout.stateFolder, begun.sessionId, begun.id);
  const { status, lastMessage, error, limit, toolCalls } = outcome;
  const result = {
    phase: status,
    lastMessage,
    error,
    limit,
    changes,
    verify,
    broken: brokenIn(checkout, latest(), changes, refusals),
  };
  const event = agentEvent({ ...latest(), ...result }, outcome, refusals, endedAt);
  const { receipt, lines, spent, warnings } = await account(checkout, event);

  return store.locked(async () => {
    const before = latest();
    const threadId = outcome.threadId ?? before.run.threadId;
    const promptId = before.run.promptId ?? outcome.promptId;
    const isWork = !HOUSEKEEPING.test(before.prompt);
    // A wake-up can carry a turn on after the user undid it. What it has changed since then is not undone.
    const hasNewWork = changes?.after !== before.changes?.after && ownFiles(changes).length > 0;
    const turn: BegunTurn = {
      ...before,
      ...result,
      ...(hasNewWork && before.undone && { undone: [] }),
      run: { ...before.run, threadId, promptId, toolCalls, counted: isWork ? spent : null },
      receipt: lines,
      warnings: unique([...before.warnings, ...unseen, ...warnings]),
    };
    const stored = withOutcome(readSession(store, turn.sessionId), before, outcome, threadId);
    const session = hasNewWork && before.undone ? withUndone(stored, turn.id, new Set(), false) : stored;
    const record = {
      turnId: turn.id,
      threadId,
      // The stored prompt may have been masked already.
      ...wordsToRemember({ ...turn, prompt: begun.prompt }, lastMessage),
      files: ownFiles(changes),
      status,
    };
    await writeSession(
      store,
      isWork ? recordTurn(session, { ...record, spent, counted: before.run.counted }) : session,
    );
    if (before.run.threadId !== threadId) await writeBinding(store, turn);
    const written = await writeTurn(store, {
      ...turn,
      lastMessage: turn.source === 'editor' ? lastMessage : record.lastMessage,
      isProvisional: ending.isProvisional,
      warnings: withUnsaved(store, turn.warnings),
    });
    return { turn: { ...written, lastMessage }, event, receipt };
  });
}

/** For a turn that ends at our question, or at the small model's answer. */
export async function finishWithoutAgent(checkout: Checkout, decided: DecidedTurn): Promise<Finished<DecidedTurn>> {
  const { store } = checkout;
  const { answer } = decided.decision;
  const event = routedEvent(decided);
  const { receipt, lines, spent, warnings } = await account(checkout, event);
  return store.locked(async () => {
    const stored = readSession(store, decided.sessionId);
    const session = { ...stored, title: stored.title ?? titleFrom(decided.prompt) };
    const record = { turnId: decided.id, threadId: null, ...wordsToRemember(decided, answer), files: [] };
    const remembered =
      answer === null ? session : recordTurn(session, { ...record, status: 'finished', spent, counted: null });
    await writeSession(store, remembered);
    const phase = answer === null ? 'unsent' : 'answered';
    return {
      turn: await writeTurn(store, { ...decided, phase, receipt: lines, warnings: withUnsaved(store, warnings) }),
      event,
      receipt,
    };
  });
}

/** What the thread knows after the turn, and how large it is. */
function withOutcome(stored: Session, turn: BegunTurn, outcome: AgentOutcome, threadId: string | null): Session {
  const { agent, run } = turn;
  if (threadId === null) return stored;
  let session = run.threadId === threadId ? stored : withThreadOf(stored, turn, threadId);
  const thread = threadIn(session, threadId);
  if (!thread) return session;
  // Without a reply the context may never have reached the model, so it goes again.
  const mayHaveMissed = outcome.status !== 'finished' && !outcome.usage?.length;
  if (mayHaveMissed && run.told) session = withTold(session, agent, threadId, run.told.before);
  else if (outcome.compactions > 0 && run.hookedDigest === null) {
    session = withTold(session, agent, threadId, { ...thread.told, constraints: [] });
  }
  return withThread(session, agent, threadId, {
    lastTurnAt: run.counted ? (thread.lastTurnAt ?? Date.now()) : Date.now(),
    contextTokens: outcome.contextTokens ?? (outcome.compactions > 0 ? null : thread.contextTokens),
    model: outcome.usage?.[0]?.model ?? thread.model,
    cacheExpiresAt: outcome.cacheExpiresAt,
  });
}

function withUnsaved(store: Store, warnings: string[]): string[] {
  const cause = store.whyUnsaved();
  return cause === null ? warnings : [...warnings, `This turn may be missing from memory. ${cause}`];
}

interface Account {
  receipt: Receipt;
  lines: Turn['receipt'];
  spent: Spent;
  warnings: string[];
}

async function account(checkout: Checkout, event: Unstamped<TurnEvent>): Promise<Account> {
  const warnings: string[] = [];
  const receipt = await receiptFor(event, checkout, (message) => warnings.push(message));
  try {
    appendEvent(checkout.stateFolder, checkout.settings, event);
  } catch (error) {
    warnings.push(`This turn is missing from telemetry: ${messageOf(error)}`);
  }
  const costUsd = sumIfKnown([receipt.agent, receipt.smallModel].map((spent) => (spent ? spent.costUsd : 0)));
  const lines = [...receiptLines(receipt), ...verifyLine(event.verify)];
  return { receipt, lines, spent: { costUsd, milliseconds: event.milliseconds }, warnings };
}
