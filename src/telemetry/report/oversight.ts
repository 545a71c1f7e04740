// Besides costs: how the context grew, what constraints stopped, and how much of a subscription is used.
import { DAY_MS, HOUR_MS } from '../../text/time';
import type { Quota } from '../log/events';
import type { TurnEntry } from '../log/ledger';
import type { Spender } from './costs';
import { inSlices } from './slices';

export interface ContextTotal {
  /** The agent's context after the latest turn that measured it, and the largest. */
  latestTokens: number | null;
  peakTokens: number | null;
  rollovers: number;
  compactions: number;
}

export interface ConstraintTotal {
  constraint: string;
  refused: number;
  broken: number;
  /** The latest command or file, and its turn. */
  target: string;
  turnId: string;
}

export interface PlanUsage extends Quota {
  agent: string;
  at: string;
}

export interface Oversight {
  context: ContextTotal;
  /** The latest first. */
  constraints: ConstraintTotal[];
  limits: PlanUsage[];
}

const WINDOW_MS = { fiveHour: 5 * HOUR_MS, week: 7 * DAY_MS };

export async function oversightOf(newestFirst: Spender[], now: number): Promise<Oversight> {
  const context: ContextTotal = { latestTokens: null, peakTokens: null, rollovers: 0, compactions: 0 };
  const constraints = new Map<string, ConstraintTotal>();
  const limits: PlanUsage[] = [];

  function note(kind: 'refused' | 'broken', constraint: string, target: string, turnId: string): void {
    const total = constraints.get(constraint) ?? { constraint, refused: 0, broken: 0, target, turnId };
    constraints.set(constraint, total);
    total[kind]++;
  }

  for await (const slice of inSlices(newestFirst)) {
    for (const turn of slice) {
      if (turn.type !== 'turn') continue;
      const { id, contextTokens } = turn;
      context.latestTokens ??= contextTokens;
      if (contextTokens !== null) context.peakTokens = Math.max(context.peakTokens ?? 0, contextTokens);
      context.rollovers += (turn.rollover ? 1 : 0) + (turn.rolloversInPlace?.length ?? 0);
      context.compactions += turn.compactions ?? 0;
      for (const { constraint, file } of turn.broken ?? []) note('broken', constraint, file, id);
      for (const { constraint, target } of turn.refusals?.toReversed() ?? []) note('refused', constraint, target, id);
    }
    limits.push(...reportedLimits(slice.filter((entry) => entry.type === 'turn')));
  }
  return { context, constraints: [...constraints.values()], limits: openLimits(limits, now) };
}

export function reportedLimits(turns: TurnEntry[]): PlanUsage[] {
  return turns.flatMap(({ agent, at, quota }) => (agent && quota ? { agent, at, ...quota } : []));
}

/** Each agent's latest report, without the windows that have been reset since. */
export function openLimits(reports: PlanUsage[], now: number): PlanUsage[] {
  const latest = new Map<string, PlanUsage>();
  const present = new Date(now).toISOString();
  for (const report of reports) {
    if (report.at <= present && report.at > (latest.get(report.agent)?.at ?? '')) latest.set(report.agent, report);
  }
  return [...latest.values()]
    .map((report) => ({ ...report, ...stillOpen(report, Date.parse(report.at), now) }))
    .filter(({ fiveHour, week }) => fiveHour || week);
}

function stillOpen(quota: Quota, reportedAt: number, now: number): Quota {
  const open = (name: keyof Quota): Quota['week'] =>
    (quota[name]?.resetsAt ?? reportedAt + WINDOW_MS[name]) > now ? quota[name] : null;
  return { fiveHour: open('fiveHour'), week: open('week') };
}
