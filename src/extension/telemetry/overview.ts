// The figures that the panel opens on.
import { AGENT_IDS, agentCalled, PROFILES } from '../../agents/profiles';
import {
  accountStatement,
  constraintText,
  contextText,
  costStatements,
  limitLines,
} from '../../telemetry/report/overview-wording';
import { cellNotes } from '../../telemetry/report/row-wording';
import { type Summary, type TurnRow, unpricedModels } from '../../telemetry/report/summary';
import { totalLines } from '../../telemetry/report/totals';
import { oneLine } from '../../text/clip';
import type { SharedSettings } from '../../workspace/shared-settings';
import type { ChartBar, Overview } from './protocol';

const CHART_TURNS = 60;
const CONSTRAINTS_SHOWN = 5;
const PROMPT_CHARACTERS = 60;
const QUOTE_CHARACTERS = 200;

export function overviewOf(summary: Summary, settings: SharedSettings, isPartial: boolean): Overview {
  return {
    isEmpty: summary.history.length + summary.outputs.length === 0,
    isPartial,
    isRecording: settings.telemetry,
    retentionDays: settings.retentionDays,
    warnings: summary.warnings,
    unpricedModels: unpricedModels(summary),
    costs: summary.costs ? costStatements(summary.costs) : [],
    limits: limitLines(summary.limits),
    context: contextText(summary.context),
    constraints: summary.constraints.slice(0, CONSTRAINTS_SHOWN).map((total) => ({
      constraint: oneLine(total.constraint, QUOTE_CHARACTERS),
      outcome: constraintText(total),
      isBroken: total.broken > 0,
      target: oneLine(total.target, QUOTE_CHARACTERS),
      turnId: total.turnId,
    })),
    moreConstraints: Math.max(0, summary.constraints.length - CONSTRAINTS_SHOWN),
    account: accountStatement(summary.account),
    totals: totalLines(summary.totals),
    cellNotes: cellNotes(summary.account),
    bars: chartBars(summary.history),
    routes: summary.routes,
    families: summary.families,
  };
}

function chartBars(history: Summary['history']): ChartBar[] {
  const bars: ChartBar[] = [];
  for (const row of history) {
    if (row.type === 'session') {
      const marks = bars.at(-1)?.marks;
      const startsAnew = row.action === 'restart' || row.action === 'new';
      if (startsAnew && !marks?.includes('restart')) marks?.unshift('restart');
    } else if (row.receipt.agent) {
      if (bars.length === CHART_TURNS) break;
      bars.push(barOf(row));
    }
  }
  return bars.reverse();
}

function barOf({ id, prompt, agent, agentUsage: usage, contextTokens, receipt }: TurnRow): ChartBar {
  const known = agentCalled(agent);
  return {
    id,
    prompt: oneLine(prompt, PROMPT_CHARACTERS),
    agent: known && { name: PROFILES[known].name, place: AGENT_IDS.indexOf(known) },
    tokens: usage && {
      cached: usage.cachedInputTokens,
      fullPrice: Math.max(0, usage.inputTokens - usage.cachedInputTokens),
      output: usage.outputTokens,
    },
    contextTokens,
    marks: [
      ...(receipt.rollover ? ['rollover' as const] : []),
      ...(receipt.compactions ? ['compaction' as const] : []),
    ],
  };
}
