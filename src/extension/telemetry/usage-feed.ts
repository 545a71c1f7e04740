// Keeps the panel's All Projects up to date with the agents' transcripts.
import { readUsage } from '../../session/usage';
import { limitLines } from '../../telemetry/report/overview-wording';
import { usageText } from '../../telemetry/report/receipt-lines';
import { dayBefore, reportUsage, today, totalsSince } from '../../telemetry/usage/report';
import type { Usage } from '../../telemetry/usage/scan';
import {
  costCell,
  dearSessionLines,
  dearStepLines,
  READING_NOTICE,
  rolloverSentence,
  shareLines,
  totalNote,
  usageLine,
} from '../../telemetry/usage/wording';
import { plural } from '../../text/numbers';
import type { SharedSettings } from '../../workspace/shared-settings';
import type { Environment } from '../../workspace/state-folder';
import type { HostMessage, PanelUsageQuery, UsageView } from './protocol';

const ROWS_SHOWN = 100;
const PERIODS: { days: number | null; title: string; span: string }[] = [
  { days: 1, title: 'Today', span: 'today’s sessions' },
  { days: 7, title: 'Last 7 days', span: 'your last 7 days' },
  { days: 30, title: 'Last 30 days', span: 'your last 30 days' },
  { days: null, title: 'All time', span: 'all your sessions' },
];

export interface UsageFeed {
  /** The first call begins to read the transcripts. */
  find(query: PanelUsageQuery): Promise<void>;
  /** Reads what is new, once the panel has asked for usage at all. */
  refresh(): Promise<void>;
}

export function createUsageFeed(
  { env, settings, signal }: { env: Environment; settings(): SharedSettings; signal?: AbortSignal },
  send: (message: HostMessage) => void,
): UsageFeed {
  let [usage, query]: [Usage | null, PanelUsageQuery | null] = [null, null];
  let reading: Promise<void> | null = null;
  let percentShown = -1;

  function onProgress(done: number): void {
    const percent = Math.floor(done * 100);
    if (!usage && percent !== percentShown) send({ usageProgress: percent });
    percentShown = percent;
  }

  async function publish(): Promise<void> {
    const [shown, asked] = [usage, query];
    const view = shown && asked && (await viewOf(shown, asked, settings()));
    if (view && shown === usage && asked === query) send({ usage: view });
  }

  async function read(): Promise<void> {
    try {
      if (!usage) onProgress(0);
      usage = await readUsage({ env, settings: settings() }, { onProgress, signal });
      await publish();
    } catch (error) {
      if (!signal?.aborted) throw error;
    } finally {
      reading = null;
    }
  }

  function refresh(): Promise<void> {
    if (query) reading ??= read();
    return reading ?? Promise.resolve();
  }

  return {
    refresh,
    find(asked) {
      query = asked;
      return usage ? publish() : refresh();
    },
  };
}

async function viewOf(usage: Usage, query: PanelUsageQuery, settings: SharedSettings): Promise<UsageView> {
  const { by, days, session } = query;
  const sinceOf = (length: number | null): string | undefined => (length ? dayBefore(today(), length - 1) : undefined);
  const periods: UsageView['periods'] = [];
  for (const { days: length, title } of PERIODS) {
    const totals = await totalsSince(usage, sinceOf(length));
    const headline =
      totals.costUsd === null ? plural(totals.inputTokens + totals.outputTokens, 'token') : costCell(totals);
    periods.push({ days: length, title, headline, tokens: usageText(totals), note: totalNote(totals) });
  }
  const scope = session === null ? { since: sinceOf(days) } : { session };
  const report = await reportUsage(usage, { by, ...scope, limit: ROWS_SHOWN });
  const span = session === null ? PERIODS.find((period) => period.days === days)?.span : 'this session';
  return {
    query,
    notice: READING_NOTICE,
    isEmpty: usage.cells.length === 0,
    periods,
    sessionTitle: session === null ? null : (report.dearestSessions[0]?.title ?? null),
    rows: report.rows.map((row) => usageLine(row, by)),
    moreRows: report.moreRows,
    shares: shareLines(report),
    dearestSessions: session === null ? dearSessionLines(report) : [],
    dearestSteps: dearStepLines(report),
    rollover: { sentence: rolloverSentence(report, span ?? 'these sessions'), isOn: settings.rollover === 'auto' },
    limits: limitLines(report.limits),
    unpricedModels: report.totals.unpricedModels,
    warnings: report.warnings,
  };
}
