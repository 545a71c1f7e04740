// What a session command tells the user and the log.

import { estimateTokens } from '../../agents/tokens';
import { loadPrices } from '../../models/prices';
import type { SmallModelCall } from '../../models/usage';
import { appendEvent, newEventId } from '../../telemetry/log/append';
import type { SessionEvent } from '../../telemetry/log/events';
import { modelsIn, readLedger } from '../../telemetry/log/ledger';
import { costsOf, type PeriodCost } from '../../telemetry/report/costs';
import { smallModelSpending } from '../../telemetry/report/receipt';
import { oneLine } from '../../text/clip';
import { joined, someOf } from '../../text/lists';
import { count, dollars, plural } from '../../text/numbers';
import { DAY_MS, duration } from '../../text/time';
import { messageOf } from '../../workspace/errors';
import type { SharedSettings } from '../../workspace/shared-settings';
import { standingIn } from '../constraints/standing';
import type { ReadExchange } from '../dialogue';
import type { Session } from '../session';
import { freshContext } from '../thread-size';
import type { Handoff } from './content';
import { ASKED_AND_ANSWERED } from './said';

export interface SessionReport {
  /** The session to go on in. */
  sessionId: string;
  title: string;
  /** The figures below and any remarks, worded for a card or a terminal. */
  lines: string[];
  kept: string[];
  leftBehind: string[];
  /** The handoff file that was written or read. */
  path: string | null;
  /** Where the file that was replaced is kept. */
  keptCopy: string | null;
  /** Of the session as it was before the command. */
  turns: number;
  /** Of the command itself. Null when its model call has no known price. */
  costUsd: number | null;
  milliseconds: number;
  /** The agent's measured context, and an estimate of what a fresh thread is now given. */
  tokensBefore: number | null;
  tokensAfter: number;
}

interface Outcome extends Pick<SessionReport, 'title' | 'kept' | 'leftBehind'> {
  action: SessionEvent['action'];
  started: number;
  before: Session;
  after: Session;
  path?: string;
  keptCopy?: string | null;
  call?: SmallModelCall | null;
  notes?: string[];
}

const HEAVY_CONTEXT_TOKENS = 100_000;
const SHOWN_LENGTH = 200;
const SHOWN_ENTRIES = 10;
const SHOWN_CONSTRAINTS = 50;
const TOO_LONG = 'That may be more than its model can take. Consider shortening the file.';

/** Also logs the event. The command has succeeded by now, so a log that cannot be written is only remarked on. */
export async function report(
  {
    stateFolder,
    settings,
    readExchange,
  }: { stateFolder: string; settings: SharedSettings; readExchange: ReadExchange },
  outcome: Outcome,
): Promise<SessionReport> {
  const { action, title, before, after, kept, leftBehind, path = null, keptCopy = null, call, notes = [] } = outcome;
  const smallModelCalls = call ? [call] : [];
  const spent =
    call && smallModelSpending([call], await loadPrices(settings.prices, [call.usage?.model ?? call.model]));
  const costUsd = spent ? spent.costUsd : 0;
  const tokensBefore = before.threads.findLast(({ state }) => state !== 'left')?.contextTokens ?? null;
  const figures = {
    turns: before.totals.turns,
    milliseconds: Math.round(performance.now() - outcome.started),
    tokensBefore,
    tokensAfter: estimateTokens(freshContext(after, readExchange)),
    kept,
    leftBehind,
  };
  const writer = call && joined(call.model, costUsd === null ? 'cost unknown' : dollars(costUsd));
  const measured = tokensBefore === null ? 'not measured' : `${count(tokensBefore)} tokens`;
  const carried = `~${plural(figures.tokensAfter, 'token')}`;
  const lines = [
    figures.turns > 0 && `Session: ${totalsOf(before, await loggedCost(before, stateFolder, settings))}`,
    (action === 'restart' || action === 'checkpoint') &&
      `Handoff: ${joined(writer ?? dollars(0), duration(figures.milliseconds))}`,
    action === 'restart' && `Context: ${measured} before; ${carried} carried now, besides the agent's own instructions`,
    action === 'bootstrap' && `Context: ${carried} go to the agent with the next turn`,
    action === 'bootstrap' && figures.tokensAfter >= HEAVY_CONTEXT_TOKENS && TOO_LONG,
    ...notes,
  ].filter((line) => line !== false);
  try {
    const event = { id: newEventId(), action, sessionId: before.id, smallModelCalls, ...figures };
    appendEvent(stateFolder, settings, { type: 'session', ...event });
  } catch (error) {
    lines.push(`This is missing from telemetry: ${messageOf(error)}`);
  }
  return { sessionId: after.id, title, lines, path, keptCopy, costUsd, ...figures };
}

/** The panel's figure. Null if the log lacks some of the session's turns, or cannot be read. */
async function loggedCost(session: Session, stateFolder: string, settings: SharedSettings): Promise<PeriodCost | null> {
  const now = Date.now();
  const days = Math.min(settings.retentionDays, Math.ceil((now - session.createdAt) / DAY_MS) + 1);
  const ledger = await readLedger(stateFolder, days).catch(() => null);
  const spenders = ledger?.entries.filter((entry) => entry.type !== 'compression') ?? [];
  const prices = await loadPrices(settings.prices, ledger ? modelsIn(ledger) : []);
  const costs = await costsOf(spenders, prices, { now, sessionId: session.id });
  return costs.session.turns === session.totals.turns ? costs.session : null;
}

function totalsOf({ totals }: Session, logged: PeriodCost | null): string {
  const { turns, unpricedTurns, milliseconds } = totals;
  const stored = {
    costUsd: unpricedTurns === turns && totals.costUsd === 0 ? null : totals.costUsd,
    unknown: unpricedTurns,
  };
  const { costUsd, unknown } = logged ?? stored;
  const unpriced = unknown > 0 ? ` without ${plural(unknown, 'turn')} of unknown cost` : '';
  const cost = costUsd === null ? 'cost unknown' : `${dollars(costUsd)} at API prices${unpriced}`;
  return joined(plural(turns, 'turn'), cost, duration(milliseconds));
}

/** Of a long list, the latest entries. Every constraint that can stand is named. */
export function contentsOf({ goal, decisions, files, openItems, constraints, extras }: Handoff): string[] {
  const shown = (label: string, entries: string[], limit = SHOWN_ENTRIES): string[] => [
    ...entries.slice(-limit).map((entry) => `${label}: ${oneLine(entry, SHOWN_LENGTH)}`),
    ...(entries.length > limit ? [`And ${plural(entries.length - limit, `earlier ${label.toLowerCase()}`)}`] : []),
  ];
  const quotes = extras.find(({ title }) => title === ASKED_AND_ANSWERED)?.text.split('\n') ?? [];
  const others = extras.map(({ title }) => title).filter((title) => title !== ASKED_AND_ANSWERED);
  return [
    ...shown('Goal', goal ? [goal] : []),
    ...shown('Constraint', constraints, SHOWN_CONSTRAINTS),
    ...shown('Decision', decisions),
    ...shown('Open item', openItems),
    ...shown('Turn', quotes).map((line) => line.replace(/^Turn: - /, '')),
    ...(files.length > 0
      ? [
          `Files: ${someOf(
            files.map((file) => oneLine(file, SHOWN_LENGTH)),
            SHOWN_ENTRIES,
          )}`,
        ]
      : []),
    ...shown('Section', others),
  ];
}

/** What a handoff cannot hold. */
export function endedWith({ threads }: Session): string[] {
  return [threads.length > 0 && "The agent's thread: its transcript, tool output and the files it had read"].filter(
    (phrase) => phrase !== false,
  );
}

/** What stays in the history with the earlier session. Its constraints are quoted, so that none goes unnoticed. */
export function lostWith(before: Session, after: Session): string[] {
  const dropped = textsOf(before).filter((text) => !textsOf(after).includes(text));
  return [
    ...(before.totals.turns > 0 ? [`${plural(before.totals.turns, 'turn')}, in the session history`] : []),
    ...endedWith(before),
    ...(before.handoff && before.handoff.source !== after.handoff?.source
      ? [`The handoff from ${before.handoff.source}`]
      : []),
    ...dropped.map((text) => `The constraint "${text}"`),
  ];
}

function textsOf(session: Session): string[] {
  return standingIn(session).map(({ text }) => text);
}
