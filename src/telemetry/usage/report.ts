// The figures behind `prpt usage` and the panel's All Projects. Their fields are public: see docs/usage.md.
import type { AgentId } from '../../agents/profiles';
import { timeText } from '../../text/time';
import { inSlices } from '../report/slices';
import type { Grouping } from './groupings';
import { addTo, noParts, PARTS, type Parts } from './parts';
import type { Cell, PastThread, Usage } from './scan';
import { DEAREST_STEPS, dearestFirst, type StepCost } from './step-costs';
import { callAt, titleOfThread } from './words';

export interface UsageQuery {
  by: Grouping;
  /** The first local day, such as "2026-03-09". */
  since?: string;
  /** An agent's own id for a thread. */
  session?: string;
  /** Only this many rows. The totals cover them all. */
  limit?: number;
}

export interface UsageTotal {
  requests: number;
  /** Includes the cached tokens, and those written to the cache. */
  inputTokens: number;
  cachedInputTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  /** Of the models that have a price. Null if none has. */
  costUsd: number | null;
  unpricedModels: string[];
  unpricedTokens: number;
  listPrice: boolean;
  agents: AgentId[];
}

export interface UsageRow extends UsageTotal {
  /** The day, the week's Monday, the month, the folder, the model or the thread's id. */
  key: string;
  /** These two are for a session. */
  title?: string;
  project?: string;
}

export interface UsageReport extends Pick<Usage, 'limits' | 'transcripts' | 'skipped' | 'warnings'> {
  by: Grouping;
  since: string | null;
  /** Dates come newest first, and anything else dearest first. */
  rows: UsageRow[];
  moreRows: number;
  totals: UsageTotal;
  /** `usd` adds up to the total cost, and `tokens` to all the tokens. */
  whereItWent: Parts;
  dearestSessions: UsageRow[];
  dearestSteps: (Omit<StepCost, 'path' | 'offset'> & { step: string; session: string })[];
  /** An estimate of what automatic rollover would have done. */
  rollover: Cell['rollovers'];
}

const DEAREST_SESSIONS = 5;

const KEYS: Record<Grouping, (cell: Cell) => string> = {
  day: ({ day }) => day,
  week: ({ day }) => dayBefore(day, (new Date(`${day}T12:00`).getDay() + 6) % 7),
  month: ({ day }) => day.slice(0, 7),
  project: ({ thread }) => thread.project,
  model: ({ model }) => model,
  session: ({ thread }) => thread.id,
};

export const today = (): string => timeText(Date.now()).slice(0, 10);

export function dayBefore(day: string, days: number): string {
  const noon = new Date(`${day}T12:00`);
  return timeText(noon.setDate(noon.getDate() - days)).slice(0, 10);
}

export async function reportUsage(usage: Usage, { by, since, session, limit }: UsageQuery): Promise<UsageReport> {
  const groups = new Map<string, Group>();
  const sessions = new Map<string, Group>();
  const [totals, whereItWent, rollover] = [noTotal(), noParts(), { count: 0, savedUsd: 0 }];
  let steps: (StepCost & { thread: PastThread })[] = [];
  for await (const slice of inSlices(usage.cells)) {
    for (const cell of slice) {
      const { thread, day, parts, rollovers } = cell;
      if (day < (since ?? '') || thread.id !== (session ?? thread.id)) continue;
      for (const total of [totals, groupIn(groups, KEYS[by](cell), thread), groupIn(sessions, thread.id, thread)]) {
        addCell(total, cell);
      }
      for (const part of PARTS) addTo(whereItWent[part], parts[part].usd, parts[part].tokens);
      rollover.count += rollovers.count;
      rollover.savedUsd += rollovers.savedUsd;
      for (const step of cell.dearestSteps) steps.push({ ...step, thread });
    }
    steps = steps.sort(dearestFirst).slice(0, DEAREST_STEPS);
  }

  const isDate = by === 'day' || by === 'week' || by === 'month';
  const ordered = [...groups.values()].sort(isDate ? (one, other) => (one.key < other.key ? 1 : -1) : byCost);
  const { limits, transcripts, skipped, warnings } = usage;
  const named = steps.map(async ({ path, offset, thread, ...cost }) => {
    return { step: await callAt(thread.agent, { path, offset }), session: thread.id, ...cost };
  });
  return {
    by,
    since: since ?? null,
    rows: await rowsOf(ordered.slice(0, limit), by),
    moreRows: Math.max(0, ordered.length - (limit ?? Infinity)),
    totals: orFree(totals),
    whereItWent,
    dearestSessions: await rowsOf([...sessions.values()].sort(byCost).slice(0, DEAREST_SESSIONS), 'session'),
    dearestSteps: await Promise.all(named),
    rollover,
    limits,
    transcripts,
    skipped,
    warnings,
  };
}

export async function totalsSince({ cells }: Usage, since = ''): Promise<UsageTotal> {
  const totals = noTotal();
  for await (const slice of inSlices(cells)) for (const cell of slice) if (cell.day >= since) addCell(totals, cell);
  return orFree(totals);
}

/** No request at all costs nothing, which is not the same as having no price. */
const orFree = (totals: UsageTotal): UsageTotal => (totals.requests === 0 ? { ...totals, costUsd: 0 } : totals);

type Group = UsageTotal & { key: string; thread: PastThread };

function groupIn(groups: Map<string, Group>, key: string, thread: PastThread): Group {
  const group = groups.get(key) ?? { key, thread, ...noTotal() };
  groups.set(key, group);
  return group;
}

async function rowsOf(groups: Group[], by: Grouping): Promise<UsageRow[]> {
  const rows: UsageRow[] = [];
  for (const { thread, ...row } of groups) {
    rows.push(by === 'session' ? { ...row, title: await titleOfThread(thread), project: thread.project } : row);
  }
  return rows;
}

const byCost = (one: UsageTotal, other: UsageTotal): number =>
  (other.costUsd ?? 0) - (one.costUsd ?? 0) || other.inputTokens - one.inputTokens;

function noTotal(): UsageTotal {
  const tokens = { inputTokens: 0, cachedInputTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };
  return { requests: 0, ...tokens, costUsd: null, unpricedModels: [], unpricedTokens: 0, listPrice: false, agents: [] };
}

function addCell(total: UsageTotal, cell: Cell): void {
  total.requests += cell.requests;
  total.inputTokens += cell.inputTokens;
  total.cachedInputTokens += cell.cachedInputTokens;
  total.cacheWriteTokens += cell.cacheWriteTokens;
  total.outputTokens += cell.outputTokens;
  if (!total.agents.includes(cell.thread.agent)) total.agents.push(cell.thread.agent);
  if (cell.costUsd !== null) {
    total.costUsd = (total.costUsd ?? 0) + cell.costUsd;
    total.listPrice ||= cell.listPrice;
  } else {
    total.unpricedTokens += cell.inputTokens + cell.outputTokens;
    if (!total.unpricedModels.includes(cell.model)) total.unpricedModels.push(cell.model);
  }
}
