// The end of a turn: its changes, its receipt, its event in the log and its line in memory.

import { isDeepStrictEqual } from 'node:util';
import type { AgentOutcome, TurnStatus } from '../../agents/turn';
import { verdictText } from '../../checks/record';
import { sumOfKnown } from '../../models/prices';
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
import { isHousekeeping } from '../../text/slash-command';
import { messageOf } from '../../workspace/errors';
import { brokenIn } from '../broken';
import { ownFiles } from '../changes';
import type { Checkout } from '../checkout';
import { readSteps } from '../steps/log';
import { type BegunTurn, type DecidedTurn, hasBegun, isRunning, type Turn } from '../turn';
import { readTurn, writeTurn } from '../turn-store';
import { noteHooked, wasUnhooked } from '../unenforced';
import type { After } from '../watch-files';
import { logCompactionsBefore } from './compacted-before';
import { holdQueueBehind } from './line';
import { agentEvent, requestFigures, routedEvent, wordsToRemember } from './log-entry';
import { endingOf, outcomeIn, wholeReply } from './outcome';
import { reduce } from './reducer';
import { logUnsent } from './unsent';
import { changesOf, checksOf } from './verdict';

export interface Ending {
  /** Given if they have been looked at since the agent last ran. */
  after?: After;
}

export interface Finished<T extends Turn = Turn> {
  turn: T;
  event: Unstamped<TurnEvent>;
  receipt: Receipt;
}

/** From what the agent has reported so far. A turn that is finished again is amended, and still counts once. */
export async function finishTurn(
  checkout: Checkout,
  begun: BegunTurn,
  ending: Ending = {},
): Promise<Finished<BegunTurn>> {
  const { store } = checkout;
  const latest = (): BegunTurn => {
    const stored = readTurn(store, begun);
    return stored && hasBegun(stored) ? stored : begun;
  };
  const seen = latest();
  const outcome = outcomeIn(seen.run);
  const isUnsent = endingOf(seen.run) === 'unsent';
  const after = ending.after ?? (isUnsent ? { changes: null, warnings: [] } : await changesOf(checkout, seen));
  const { changes } = after;
  const refusals = refusalsOf(checkout.stateFolder, begun.sessionId, begun.id);
  const { lastMessage, error, limit } = outcome;
  const broken = brokenIn(checkout, seen, changes, refusals);
  const result = { lastMessage, error, limit, changes, checks: checksOf(checkout, seen, changes), broken };
  const endedAt = Math.max(seen.run.prompts.at(-1)?.end?.at ?? Date.now(), seen.run.checkRuns.at(-1)?.endedAt ?? 0);
  const event = {
    ...agentEvent({ ...seen, ...result }, outcome, refusals, endedAt),
    ...requestFigures(readSteps(store, seen)),
  };
  if (wasUnhooked(seen)) noteHooked(checkout, seen.agent, false);
  if (isUnsent) logUnsent(checkout, seen);
  await logCompactionsBefore(checkout, seen, event).catch((error: unknown) =>
    store.warn(`A compaction may be missing from telemetry: ${messageOf(error)}`),
  );
  const { receipt, lines, estimates, spent, warnings } = await account(checkout, event, !isUnsent);

  const turn = await store.locked(async () => {
    const before = latest();
    if (!isDeepStrictEqual(endsOf(before), endsOf(seen))) return null;
    // A wake-up can carry a turn on after the user undid it. What it has changed since then is not undone.
    const isUndoStale = before.undone && changes?.after !== before.changes?.after && ownFiles(changes).length > 0;
    const change = {
      ...result,
      ...(isUndoStale && { undone: [] }),
      receipt: isUnsent ? [] : lines,
      estimates,
      warnings: unique([...before.warnings, ...after.warnings, ...warnings]),
    };
    const ended = reduce(before, { kind: 'concluded', change });
    if (!ended || !hasBegun(ended)) return before;
    const isWork = ended.phase !== 'unsent' && !isHousekeeping(ended.prompt);
    const measured = withOutcome(readSession(store, ended.sessionId), ended, outcome);
    const session = isUndoStale ? withUndone(measured, ended.id, new Set(), false) : measured;
    await writeSession(store, isWork ? withRecordOf(store, session, ended, outcome.status, spent) : session);
    if (isRunning(before) && ended.phase !== 'finished' && !before.stop) await holdQueueBehind(store, ended);
    const run = { ...ended.run, counted: isWork ? spent : null };
    return writeTurn(store, { ...ended, run, warnings: withUnsaved(store, ended.warnings) });
  });
  // Another observer reported a later ending while the changes were being read.
  return turn ? { turn, event, receipt } : finishTurn(checkout, begun, ending);
}

const endsOf = ({ run }: BegunTurn): unknown[] => run.prompts.flatMap(({ end }) => end ?? []);

function withRecordOf(
  { stateFolder }: Store,
  session: Session,
  turn: BegunTurn,
  status: TurnStatus,
  spent: Spent,
): Session {
  const { id: turnId, run, changes } = turn;
  const record = {
    turnId,
    threadId: run.threadId,
    ...wordsToRemember(stateFolder, turn, wholeReply(turn)),
    files: ownFiles(changes),
    verdict: (turn.checks && verdictText(turn.checks)) ?? undefined,
  };
  const titled = { ...session, title: session.title ?? titleFrom(turn.prompt) };
  return recordTurn(titled, { ...record, status, spent, counted: run.counted });
}

/** For a turn that ends at our question, or at the small model's answer. Null if it has moved on meanwhile. */
export async function finishWithoutAgent(
  checkout: Checkout,
  decided: DecidedTurn,
): Promise<Finished<DecidedTurn> | null> {
  const { store } = checkout;
  const { answer } = decided.decision;
  const event = routedEvent(decided);
  const { receipt, lines, estimates, spent, warnings } = await account(checkout, event);
  return store.locked(async () => {
    const change = { ...decided, receipt: lines, estimates, warnings: withUnsaved(store, warnings) };
    const turn = reduce(readTurn(store, decided) ?? decided, {
      kind: answer === null ? 'dropped' : 'answered',
      change,
    });
    if (!turn) return null;
    const stored = readSession(store, decided.sessionId);
    const session = { ...stored, title: stored.title ?? titleFrom(decided.prompt) };
    const record = {
      turnId: decided.id,
      threadId: null,
      ...wordsToRemember(store.stateFolder, decided, answer),
      files: [],
    };
    const remembered =
      answer === null ? session : recordTurn(session, { ...record, status: 'finished', spent, counted: null });
    await writeSession(store, remembered);
    return { turn: { ...(await writeTurn(store, turn)), decision: decided.decision }, event, receipt };
  });
}

/** What the thread knows after the turn, and how large it is. */
function withOutcome(stored: Session, { agent, run }: BegunTurn, outcome: AgentOutcome): Session {
  const thread = run.isTaken && threadIn(stored, run.threadId);
  if (!thread) return stored;
  let session = stored;
  // Without a reply the context may never have reached the model, so it goes again.
  const mayHaveMissed = outcome.status !== 'finished' && !outcome.usage?.length;
  if (mayHaveMissed && run.told) session = withTold(session, agent, thread.id, run.told.before);
  else if (outcome.compactions > 0 && run.hookedDigest === null) {
    session = withTold(session, agent, thread.id, { ...thread.told, constraints: [] });
  }
  return withThread(session, agent, thread.id, {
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
  estimates: Turn['estimates'];
  spent: Spent;
  warnings: string[];
}

async function account(checkout: Checkout, event: Unstamped<TurnEvent>, isLogged = true): Promise<Account> {
  const warnings: string[] = [];
  const receipt = await receiptFor(event, checkout, (message) => warnings.push(message));
  try {
    if (isLogged) appendEvent(checkout.stateFolder, checkout.settings, event);
  } catch (error) {
    warnings.push(`This turn is missing from telemetry: ${messageOf(error)}`);
  }
  const parts = [receipt.agent, receipt.smallModel].filter((part) => part !== null);
  const costUsd = sumOfKnown(parts.map((part) => part.costUsd));
  const isPartial = parts.some((part) => part.costUsd === null || part.isPartial || part.unpricedModels.length > 0);
  const lines = [...receiptLines(receipt), ...verifyLine(event.verify)];
  const { outputs, savedTokens } = receipt.compression;
  const estimates = { tokens: event.tokens, removed: outputs > 0 ? [savedTokens] : [] };
  return {
    receipt,
    lines,
    estimates,
    spent: { costUsd, ...(isPartial && { isPartial }), milliseconds: event.milliseconds },
    warnings,
  };
}
