import { joined } from '../../text/lists';
import { count, dollars, plural } from '../../text/numbers';
import type { Receipt } from './receipt';
import { type Spending, totalTokens } from './spending';
import { LIST_PRICE, tokensSaved, UNKNOWN } from './wording';

/** A sum of figures, some of which may be unknown. It is itself null when none was known. */
interface Tally {
  sum: number | null;
  known: number;
  unknown: number;
}

interface SpendingTotal {
  inputTokens: Tally;
  cachedInputTokens: Tally;
  outputTokens: Tally;
  costUsd: Tally;
  unpricedModels: string[];
  listPrice: boolean;
}

export interface Totals {
  turns: number;
  restarts: number;
  agent: SpendingTotal;
  smallModel: SpendingTotal;
  compression: { outputs: number; savedTokens: Tally };
  facts: { kept: number; corrections: number };
  /** The sum of the receipts, which count no re-send. Screens show the account instead. */
  net: { savedTokens: Tally; savedUsd: Tally };
  /** Shortened outputs that no turn's transcript confirms. They are in no other total. */
  unconfirmed: { outputs: number; savedTokens: number };
  outputsLeftAlone: number;
}

export interface TotalLine {
  label: string;
  value: string;
  detail: string;
}

export function emptyTotals(): Totals {
  const tally = (): Tally => ({ sum: 0, known: 0, unknown: 0 });
  const spending = (): SpendingTotal => ({
    inputTokens: tally(),
    cachedInputTokens: tally(),
    outputTokens: tally(),
    costUsd: tally(),
    unpricedModels: [],
    listPrice: false,
  });
  return {
    turns: 0,
    restarts: 0,
    agent: spending(),
    smallModel: spending(),
    compression: { outputs: 0, savedTokens: tally() },
    facts: { kept: 0, corrections: 0 },
    net: { savedTokens: tally(), savedUsd: tally() },
    unconfirmed: { outputs: 0, savedTokens: 0 },
    outputsLeftAlone: 0,
  };
}

export function addReceipt(totals: Totals, receipt: Receipt): void {
  if (receipt.smallModel) addSpending(totals.smallModel, receipt.smallModel);
  if (receipt.agent) {
    addSpending(totals.agent, receipt.agent);
    totals.facts.kept += receipt.facts.kept;
    totals.facts.corrections += receipt.facts.corrections;
  }
  totals.compression.outputs += receipt.compression.outputs;
  if (receipt.compression.outputs > 0) add(totals.compression.savedTokens, receipt.compression.savedTokens);
  add(totals.net.savedTokens, receipt.net.savedTokens);
  add(totals.net.savedUsd, receipt.net.savedUsd);
}

/** A small model that writes a handoff belongs to no turn, but it is still a cost of ours. */
export function addOverhead(totals: Totals, smallModel: Spending): void {
  const tokens = smallModel.usage && totalTokens(smallModel.usage);
  addSpending(totals.smallModel, smallModel);
  add(totals.net.savedTokens, tokens && -tokens);
  add(totals.net.savedUsd, smallModel.costUsd && -smallModel.costUsd);
}

function addSpending(total: SpendingTotal, { usage, costUsd, unpricedModels, listPrice, isPartial }: Spending): void {
  add(total.inputTokens, usage?.inputTokens ?? null);
  add(total.cachedInputTokens, usage?.cachedInputTokens ?? null);
  add(total.outputTokens, usage?.outputTokens ?? null);
  add(total.costUsd, costUsd);
  if (costUsd !== null && (isPartial || unpricedModels.length > 0)) add(total.costUsd, null);
  total.unpricedModels.push(...unpricedModels.filter((model) => !total.unpricedModels.includes(model)));
  total.listPrice ||= listPrice && costUsd !== null;
}

function add(tally: Tally, figure: number | null): void {
  if (figure === null) {
    tally.unknown++;
    if (tally.known === 0) tally.sum = null;
  } else {
    tally.known++;
    tally.sum = (tally.sum ?? 0) + figure;
  }
}

/** The one wording of the totals, shared by the panel and the command line. */
export function totalLines(totals: Totals): TotalLine[] {
  const { agent, smallModel, compression, facts, unconfirmed } = totals;
  const lines = [
    {
      label: 'Turns',
      value: count(totals.turns),
      detail: joined(
        totals.restarts > 0 && plural(totals.restarts, 'restart'),
        `${plural(facts.kept, 'fact')} kept`,
        facts.corrections > 0 && `${plural(facts.corrections, 'correction')} by the guard`,
      ),
    },
    spendingLine('Agent', agent),
    spendingLine('Small model', smallModel),
    {
      label: 'Output removed',
      value: compression.outputs === 0 ? 'none' : shown(compression.savedTokens, tokensSaved),
      detail: joined(
        compression.outputs > 0 && `${plural(compression.outputs, 'output')} shortened`,
        `${count(totals.outputsLeftAlone)} left alone`,
        gap(compression.savedTokens, 'size'),
      ),
    },
  ];
  if (unconfirmed.outputs === 0) return lines;
  const detail = `${plural(unconfirmed.outputs, 'output')} shortened that no turn confirms · not in the other totals`;
  return [...lines, { label: 'Unconfirmed', value: tokensSaved(unconfirmed.savedTokens), detail }];
}

function spendingLine(label: string, total: SpendingTotal): TotalLine {
  const { inputTokens, cachedInputTokens, outputTokens, costUsd } = total;
  if (inputTokens.known + inputTokens.unknown === 0) return { label, value: 'not used', detail: '' };
  const cost = shown(costUsd, dollars, `cost ${UNKNOWN}`);
  return {
    label,
    value: shown(inputTokens, (tokens) => `${plural(tokens, 'token')} in`),
    detail: joined(
      shown(cachedInputTokens, (tokens) => (tokens > 0 ? `${count(tokens)} of them cached` : ''), ''),
      shown(outputTokens, (tokens) => `${count(tokens)} out`, ''),
      total.listPrice ? `${cost} ${LIST_PRICE}` : cost,
      gaps(inputTokens, costUsd),
    ),
  };
}

function shown({ sum }: Tally, format: (value: number) => string, otherwise = UNKNOWN): string {
  return sum === null ? otherwise : format(sum);
}

/** Says what a partial sum leaves out. */
function gap({ known, unknown }: Tally, what: string): string | false {
  return known > 0 && unknown > 0 && `${what} ${UNKNOWN} for ${count(unknown)} of ${count(known + unknown)}`;
}

function gaps(tokens: Tally, cost: Tally): string | false {
  return tokens.unknown === cost.unknown
    ? gap(tokens, 'tokens and cost')
    : joined(gap(tokens, 'tokens'), gap(cost, 'cost'));
}
