// The one wording of usage, shared by the panel and `prpt usage`.
import { basename } from 'node:path';
import { PROFILES } from '../../agents/profiles';
import { joined } from '../../text/lists';
import { count, dollars, plural } from '../../text/numbers';
import { LIST_PRICE, NOT_APPLICABLE } from '../report/wording';
import { PARTS, type Part } from './parts';
import type { UsageReport, UsageRow, UsageTotal } from './report';

export const READING_NOTICE = 'Read from your agents’ own transcripts. Nothing leaves this machine.';

export interface UsageLine {
  key: string;
  name: string;
  detail: string;
  input: string;
  cached: string;
  output: string;
  cost: string;
}

export interface ShareLine {
  label: string;
  meaning: string;
  percent: number;
  amount: string;
}

export interface DearLine {
  name: string;
  detail: string;
  amount: string;
  session: string;
}

const PART_NAMES: Record<Part, [label: string, meaning: string]> = {
  start: ['Starting context', 'instructions and tools, sent with every request'],
  toolResults: ['Old tool results', 'files and output, carried along until a compaction'],
  dialogue: ['Dialogue', 'your prompts, and the model’s earlier replies and calls'],
  output: ['Output', 'what the model wrote, reasoning included'],
  subagents: ['Subagents', 'all of their requests'],
  coldCache: ['Cold caches', 'context sent again at the full price, as after a pause'],
  other: ['Other requests', 'compactions, advisors and web searches'],
};

/** A "+" marks a cost that leaves out a model with no price. */
export function costCell({ costUsd, unpricedModels }: UsageTotal): string {
  return costUsd === null ? NOT_APPLICABLE : `${dollars(costUsd)}${unpricedModels.length > 0 ? '+' : ''}`;
}

export function usageLine(row: UsageRow, by: UsageReport['by']): UsageLine {
  const { key, title, project } = row;
  const agents = row.agents.map((agent) => PROFILES[agent].name).join(', ');
  return {
    key,
    name: title ?? (by === 'project' ? basename(key) || key : key),
    detail: joined(agents, by === 'project' && key, project !== undefined && basename(project)),
    input: count(row.inputTokens),
    cached: count(row.cachedInputTokens),
    output: count(row.outputTokens),
    cost: costCell(row),
  };
}

export function totalNote({ requests, listPrice, costUsd, unpricedModels }: UsageTotal): string {
  return joined(
    plural(requests, 'request'),
    listPrice && LIST_PRICE.slice(1, -1),
    costUsd !== null && unpricedModels.length > 0 && `leaves out the cost of ${unpricedModels.join(', ')}`,
  );
}

/** In dollars, unless most tokens have no price. The largest comes first. */
export function shareLines({ whereItWent, totals }: UsageReport): { unit: 'cost' | 'tokens'; lines: ShareLine[] } {
  const isMostlyPriced = 2 * totals.unpricedTokens <= totals.inputTokens + totals.outputTokens;
  const field = totals.costUsd && isMostlyPriced ? 'usd' : 'tokens';
  const whole = PARTS.reduce((sum, part) => sum + whereItWent[part][field], 0);
  const lines = PARTS.filter((part) => whereItWent[part][field] > whole * 1e-9)
    .sort((one, other) => whereItWent[other][field] - whereItWent[one][field])
    .map((part) => {
      const [[label, meaning], amount] = [PART_NAMES[part], whereItWent[part][field]];
      const percent = Math.round((1000 * amount) / whole) / 10;
      return { label, meaning, percent, amount: field === 'usd' ? dollars(amount) : count(amount) };
    });
  return { unit: field === 'usd' ? 'cost' : 'tokens', lines };
}

export function dearSessionLines({ dearestSessions }: UsageReport): DearLine[] {
  return dearestSessions.map((row) => {
    const { name, detail, cost } = usageLine(row, 'session');
    return { name, detail: joined(detail, `${count(row.inputTokens)} in`), amount: cost, session: row.key };
  });
}

export function dearStepLines({ dearestSteps }: UsageReport): DearLine[] {
  return dearestSteps.map(({ step, calls, tokens, requests, usd, session }) => ({
    name: step,
    detail: joined(
      calls > 1 && `with ${plural(calls - 1, 'other call')}`,
      `~${plural(tokens, 'token')}, sent ${requests === 1 ? 'once' : `${count(requests)} times`}`,
    ),
    amount: usd > 0 ? `~${dollars(usd)}` : NOT_APPLICABLE,
    session,
  }));
}

/** `span` is such as "your last 30 days". */
export function rolloverSentence(
  { rollover: { count: rollovers, savedUsd }, totals }: UsageReport,
  span: string,
): string {
  if (totals.costUsd === null) return `What automatic rollover would have saved on ${span} is unknown without a price.`;
  const priced = totals.unpricedModels.length > 0 ? ' on the models that have a price' : '';
  if (rollovers === 0 && savedUsd === 0)
    return `On ${span} automatic rollover would have saved nothing${priced}: no thread grew long enough.`;
  const amount = dollars(Math.abs(savedUsd), Math.abs(savedUsd) >= 10 ? 0 : undefined);
  const effect = savedUsd >= 0 ? `saved about ${amount}` : `cost about ${amount} more`;
  return `On ${span} automatic rollover would have ${effect}${priced} (an estimate), with ${plural(rollovers, 'fresh thread')}.`;
}
