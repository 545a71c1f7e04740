// Keeps the panel up to date with the log.
import { loadPrices, type PriceList } from '../../models/prices';
import type { TurnEvent } from '../../telemetry/log/events';
import { followLog, fullTurn } from '../../telemetry/log/ledger';
import { type OutputRow, type Summary, summarize } from '../../telemetry/report/summary';
import type { SharedSettings } from '../../workspace/shared-settings';
import { overviewOf } from './overview';
import type { HostMessage, OutputQuery, TurnQuery } from './protocol';
import { outputsPage, sessionDetail, turnDetail, turnsPage } from './views';

/** A long log shows its newest part at once. Each further update waits for this many times more events. */
const FIRST_UPDATE_SLICES = 4;
const UPDATE_GROWTH = 8;

export interface Feed {
  /** Reads what is new and sends what changed. With `resend`, sends everything. */
  refresh(resend?: boolean): Promise<Summary>;
  findTurns(query: TurnQuery): Promise<void>;
  findOutputs(query: OutputQuery): Promise<void>;
  /** Sends the detail of a turn or a session change, or returns false if the log does not have it. */
  open(id: string): Promise<boolean>;
  turn(id: string): Promise<TurnEvent | null>;
  output(id: string): OutputRow | undefined;
}

export function createFeed(
  stateFolder: string,
  settings: () => SharedSettings,
  send: (message: HostMessage) => void,
  shownSession: () => string | undefined = () => undefined,
): Feed {
  const log = followLog(stateFolder);
  let summary: Summary | null = null;
  let basisShown = '';
  let turnQuery: TurnQuery = { text: '', route: null, page: 0 };
  let outputQuery: OutputQuery = { text: '', effect: null, page: 0 };
  let reading: Promise<unknown> = Promise.resolve();

  async function publish(current: SharedSettings, prices: PriceList, isPartial: boolean): Promise<Summary> {
    summary = await summarize(log.ledger(), prices, { sessionId: shownSession() });
    send({ overview: overviewOf(summary, current, isPartial) });
    await findTurns(turnQuery);
    await findOutputs(outputQuery);
    return summary;
  }

  async function read(resend: boolean): Promise<Summary> {
    const current = settings();
    // The first load is the longest single step, so it does not share a turn of the event loop with a slice.
    const prices = await loadPrices(current.prices);
    let slices = 0;
    let nextUpdate = FIRST_UPDATE_SLICES;
    for await (const _ of log.catchUp(current.retentionDays)) {
      if (++slices < nextUpdate) continue;
      nextUpdate *= UPDATE_GROWTH;
      await publish(current, prices, true);
    }
    // Midnight and the end of a plan's window change the figures without a new event.
    const basis = JSON.stringify([current, shownSession(), new Date().toDateString()]);
    const hasReset = summary?.limits.some(({ fiveHour, week }) =>
      [fiveHour, week].some((window) => (window?.resetsAt ?? Infinity) <= Date.now()),
    );
    if (summary && slices === 0 && !resend && !hasReset && basis === basisShown) return summary;
    basisShown = basis;
    return publish(current, prices, false);
  }

  function refresh(resend = false): Promise<Summary> {
    const next = (): Promise<Summary> => read(resend);
    const result = reading.then(next, next);
    reading = result;
    return result;
  }

  // A search runs in slices, so a newer query or summary can overtake it; its result is then dropped.
  async function findTurns(query: TurnQuery): Promise<void> {
    turnQuery = query;
    const searched = summary;
    const turns = searched && (await turnsPage(searched, query));
    if (turns && query === turnQuery && searched === summary) send({ turns });
  }

  async function findOutputs(query: OutputQuery): Promise<void> {
    outputQuery = query;
    const searched = summary;
    const outputs = searched && (await outputsPage(searched, query));
    if (outputs && query === outputQuery && searched === summary) send({ outputs });
  }

  async function turn(id: string): Promise<TurnEvent | null> {
    const entry = log.ledger().entries.find((candidate) => candidate.type === 'turn' && candidate.id === id);
    return entry?.type === 'turn' ? fullTurn(entry) : null;
  }

  async function open(id: string): Promise<boolean> {
    const source = summary?.history.some((row) => row.id === id) ? summary : await refresh();
    const row = source.history.find((candidate) => candidate.id === id);
    if (row?.type === 'session') {
      send({ detail: sessionDetail(row) });
      return true;
    }
    const event = await turn(id);
    if (!row || !event) return false;
    send({ detail: await turnDetail(row, event, source) });
    return true;
  }

  const output = (id: string): OutputRow | undefined => summary?.outputs.find((row) => row.id === id);
  return { refresh, findTurns, findOutputs, open, turn, output };
}
