// The one wording of the first screen, shared by the panel and `prpt stats`.
import { profileOf } from '../../agents/profiles';
import { joined } from '../../text/lists';
import { count, dollars, plural } from '../../text/numbers';
import { timeText } from '../../text/time';
import { type Account, type AccountItem, unitOf } from './account';
import { type Costs, type PeriodCost, SMALL_MODEL } from './costs';
import type { ConstraintTotal, ContextTotal, PlanUsage } from './oversight';
import { sum } from './receipt';
import { LIST_PRICE, NOT_APPLICABLE, signedAmount, UNKNOWN } from './wording';

/** A headline and the rows that add up to it. */
export interface Statement {
  title: string;
  headline: string;
  note: string;
  rows: { label: string; detail: string; amount: string }[];
}

export interface LimitLine {
  label: string;
  usedPercent: number;
  detail: string;
}

const PERIODS: Record<keyof Costs, string> = { today: 'Today', week: 'This week', session: 'This session' };
const ITEMS: Record<AccountItem, string> = {
  output: 'Shortened output',
  rollovers: 'Rollovers (estimate)',
  briefs: 'Briefs',
  memory: 'Memory and constraints',
  tests: 'Test failures sent back',
  smallModel: 'Small model',
};

const nameOf = (agent: string): string => (agent === SMALL_MODEL ? 'Small model' : (profileOf(agent)?.name ?? agent));
const entriesOf = Object.entries as <Key extends string, Value>(record: Record<Key, Value>) => [Key, Value][];

export function costStatements(costs: Costs): Statement[] {
  return entriesOf(PERIODS).map(([period, title]) => costStatement(title, costs[period]));
}

function costStatement(title: string, { turns, costUsd, unknown, listPrice, models }: PeriodCost): Statement {
  const { digits, parts, whole } = rounded(models.map((row) => row.costUsd ?? 0));
  const tokens = models.reduce((total, row) => total + row.inputTokens + row.outputTokens, 0);
  const unpriced = tokens > 0 ? plural(tokens, 'token') : UNKNOWN;
  return {
    title,
    headline: costUsd === null ? unpriced : dollars(whole, digits),
    note: joined(
      plural(turns, 'turn'),
      listPrice && LIST_PRICE.slice(1, -1),
      costUsd !== null && unknown > 0 && `leaves out ${plural(unknown, 'unknown cost')}`,
    ),
    rows: models.map(({ agent, model, inputTokens, outputTokens, costUsd: cost }, index) => ({
      label: joined(nameOf(agent), model),
      detail: inputTokens + outputTokens > 0 ? `${count(inputTokens)} in, ${count(outputTokens)} out` : '',
      amount: cost === null ? NOT_APPLICABLE : dollars(parts[index] ?? 0, digits),
    })),
  };
}

export function accountStatement(account: Account): Statement {
  const unit = unitOf(account);
  const rows = entriesOf(account.rows).filter(([, row]) => row.tokens !== 0 || row.usd !== 0);
  const amounts = rows.map(([, row]) => row[unit]);
  const { digits, parts, whole } = rounded(amounts, unit === 'tokens' ? 0 : undefined);
  const size = unit === 'usd' ? dollars(Math.abs(whole), digits) : plural(Math.abs(whole), 'token');
  const leftOut = [
    unit === 'usd' &&
      account.unpricedTurns > 0 &&
      `the agent’s side of ${plural(account.unpricedTurns, 'unpriced turn')}`,
    account.unknownCalls > 0 && `the cost of ${plural(account.unknownCalls, 'small-model call')}`,
    account.unknownOutputs > 0 && `${plural(account.unknownOutputs, 'output')} of unknown size`,
  ].filter(Boolean);
  const nothing = leftOut.length > 0 ? UNKNOWN : 'No change';
  return {
    title: 'Saved and added',
    headline: whole === 0 ? nothing : `~${size} ${whole > 0 ? 'saved' : 'added'}`,
    note: joined(
      unit === 'usd' ? 'each later re-send counts at its cached price' : 'each later re-send counts',
      unit === 'usd' && account.listPrice && LIST_PRICE.slice(1, -1),
      leftOut.length > 0 && `leaves out ${leftOut.join(' and ')}`,
    ),
    rows: rows.map(([item, { firstTokens, tokens }], index) => ({
      label: ITEMS[item],
      detail: joined(
        `${item === 'smallModel' ? '' : '~'}${plural(Math.abs(firstTokens), 'token')}`,
        unit === 'usd' && tokens !== firstTokens && `~${count(Math.abs(tokens))} with re-sends`,
      ),
      amount: signedAmount(parts[index] ?? 0, unit, digits),
    })),
  };
}

/** Rounds amounts to one precision so that, as shown, they add up to their rounded sum. The largest takes the slack. */
function rounded(amounts: number[], fixedDigits?: number): { digits: number; parts: number[]; whole: number } {
  const sizes = amounts.map(Math.abs);
  const largest = Math.max(0, ...sizes);
  const digits = fixedDigits ?? (largest === 0 || largest >= 1 ? 2 : 4);
  const scale = 10 ** digits;
  const steps = amounts.map((amount) => Math.round(amount * scale));
  const whole = Math.round(sum(amounts) * scale);
  const slack = whole - sum(steps);
  const parts = steps.map((step, index) => (step + (index === sizes.indexOf(largest) ? slack : 0)) / scale);
  return { digits, parts, whole: whole / scale };
}

export function contextText({ latestTokens, peakTokens, rollovers, compactions }: ContextTotal): string {
  return joined(
    latestTokens !== null && `${plural(latestTokens, 'token')} after the latest turn`,
    peakTokens !== null && peakTokens !== latestTokens && `${count(peakTokens)} at most`,
    rollovers > 0 && plural(rollovers, 'rollover'),
    compactions > 0 && plural(compactions, 'compaction'),
  );
}

export function constraintText({ refused, broken }: Pick<ConstraintTotal, 'refused' | 'broken'>): string {
  return joined(
    refused > 0 && `${plural(refused, 'action')} refused`,
    broken > 0 && `${plural(broken, 'file')} changed against it`,
  );
}

export function limitLines(limits: PlanUsage[]): LimitLine[] {
  return limits.flatMap(({ agent, at, fiveHour, week }) =>
    Object.entries({ 'five-hour': fiveHour, weekly: week }).flatMap(([name, window]) => {
      if (!window) return [];
      const { usedPercent, resetsAt } = window;
      const detail = joined(`as of ${timeText(at)}`, resetsAt !== null && `resets ${timeText(resetsAt)}`);
      return { label: `${nameOf(agent)}, ${name} limit`, usedPercent: Math.round(usedPercent), detail };
    }),
  );
}
