import { joined, someOf } from '../../text/lists';
import { count, dollars, plural, signed } from '../../text/numbers';
import { duration } from '../../text/time';
import type { Quota, TurnEvent } from '../log/events';
import type { Receipt } from './receipt';
import type { Spending, TokenUsage } from './spending';
import { dollarsSaved, type LabelledValue, LIST_PRICE, tokensSaved, UNKNOWN } from './wording';

const FILES_NAMED = 3;

/** The one wording of a receipt, shared by the turn's card, the panel and the command line. */
export function receiptLines(receipt: Receipt): LabelledValue[] {
  const [smallModel, agent, net] = pricedLines(receipt);
  const work = receipt.agent && [
    ...occasionalLines(receipt),
    { label: 'Files changed', value: filesText(receipt) },
    { label: 'Output removed', value: compressionText(receipt.compression) },
    { label: 'Facts kept', value: factsText(receipt.facts) },
  ];
  return [{ label: 'Prompt', value: promptText(receipt) }, smallModel, agent, ...(work ?? []), net];
}

/** The lines that change with the prices. */
export function pricedLines(receipt: Receipt): [LabelledValue, LabelledValue, LabelledValue] {
  const { smallModel, agent } = receipt;
  return [
    { label: 'Small model', value: smallModelText(smallModel), ...missingPrices(smallModel) },
    { label: 'Agent', value: agent ? spendingText(agent) : 'not started', ...missingPrices(agent) },
    { label: 'Net effect (estimate)', value: netText(receipt) },
  ];
}

function missingPrices(spending: Spending | null): Pick<LabelledValue, 'unpricedModels'> {
  return spending?.unpricedModels.length ? { unpricedModels: spending.unpricedModels } : {};
}

function occasionalLines({
  compactions = 0,
  rollover,
  rolloversInPlace = [],
  constraints,
  quota,
}: Receipt): LabelledValue[] {
  const { refused = 0, broken = 0 } = constraints ?? {};
  const lines = {
    Compaction: compactions > 0 && `the agent compacted ${times(compactions)}`,
    Rollover: joined(
      !!rollover &&
        `fresh thread in place of ${plural(rollover.tokensBefore, 'token')} · ~${count(rollover.tokensCarried)} carried`,
      ...rolloversInPlace.map(
        ({ tokensBefore, tokensAfter }) => `in mid-turn from ${count(tokensBefore)} to ${plural(tokensAfter, 'token')}`,
      ),
    ),
    Constraints: joined(
      refused > 0 && `${plural(refused, 'action')} refused`,
      broken > 0 && `${plural(broken, 'file')} changed against one`,
    ),
    'Plan limits': quota && quotaText(quota),
  };
  return Object.entries(lines).flatMap(([label, value]) => (value ? { label, value } : []));
}

function quotaText({ fiveHour, week }: Quota): string {
  return joined(
    fiveHour && `${count(fiveHour.usedPercent)}% of five hours used`,
    week && `${count(week.usedPercent)}% of the week used`,
  );
}

const times = (number: number): string => (number === 1 ? 'once' : `${number} times`);

export function verifyLine(verify: TurnEvent['verify']): LabelledValue[] {
  if (!verify) return [];
  const { status, command, detail, retries } = verify;
  const sentBack = retries > 0 && `sent back ${times(retries)}`;
  const parts = [status.replace('-', ' '), sentBack, command, status !== 'passed' && detail];
  return [{ label: 'Tests', value: joined(...parts) }];
}

export function smallModelText(smallModel: Receipt['smallModel']): string {
  return smallModel ? joined(spendingText(smallModel), duration(smallModel.milliseconds)) : 'not used';
}

export function usageText({ inputTokens, cachedInputTokens, outputTokens }: TokenUsage): string {
  const cached = cachedInputTokens > 0 ? ` (${count(cachedInputTokens)} cached)` : '';
  return `${count(inputTokens)} tokens in${cached}, ${count(outputTokens)} out`;
}

function promptText({ promptTokens: { typed, forwarded, context, sentBack = 0 }, agent }: Receipt): string {
  const start = `~${plural(typed, 'token')} typed`;
  if (!agent) return `${start}, nothing forwarded`;
  const change = forwarded === typed ? 'no change' : signed(forwarded - typed);
  return joined(
    `${start}, ~${count(forwarded)} forwarded (${change})`,
    context > 0 && `~${count(context)} of memory`,
    sentBack > 0 && `~${count(sentBack)} of test failures`,
  );
}

function spendingText(spending: Spending): string {
  const { models, unpricedModels, usage } = spending;
  // The unpriced ones are named where the cost would be.
  const priced = models.filter((model) => !unpricedModels.includes(model));
  return joined(usage ? usageText(usage) : `tokens ${UNKNOWN}`, costText(spending), priced.join(', '));
}

function costText({ costUsd, unpricedModels, listPrice, isPartial = false }: Spending): string {
  const known = costUsd !== null && (listPrice ? `${dollars(costUsd)} ${LIST_PRICE}` : dollars(costUsd));
  const unpriced = unpricedModels.length > 0 && `no price for ${unpricedModels.join(', ')}`;
  return joined(known, unpriced, isPartial && 'leaves out a request of unknown size') || `cost ${UNKNOWN}`;
}

function filesText({ filesChanged: files, mayHaveChangedMore }: Receipt): string {
  if (!files) return UNKNOWN;
  if (files.length > 0) return someOf(files, FILES_NAMED);
  return mayHaveChangedMore ? 'not seen in the files that snapshots cover' : 'none';
}

function compressionText({ outputs, savedTokens }: Receipt['compression']): string {
  if (outputs === 0) return 'none';
  const shortened = `${plural(outputs, 'output')} shortened`;
  return joined(savedTokens === null ? `tokens ${UNKNOWN}` : tokensSaved(savedTokens), shortened);
}

function factsText({ kept, corrections }: Receipt['facts']): string {
  const found = kept === 0 ? 'nothing to check' : `${count(kept)} of ${count(kept)}`;
  return joined(found, corrections > 0 && `${plural(corrections, 'correction')} by the guard`);
}

/** In one unit: a small model's token is not worth an agent's, so tokens and dollars can differ in sign. */
function netText({ net: { savedTokens, savedUsd, leavesOut = [] }, agent, smallModel }: Receipt): string {
  if (!savedTokens && !savedUsd) return savedTokens === null || leavesOut.length > 0 ? UNKNOWN : 'none';
  const mark = agent?.listPrice || smallModel?.listPrice ? ` ${LIST_PRICE}` : '';
  return joined(
    savedUsd ? dollarsSaved(savedUsd) + mark : tokensSaved(savedTokens ?? 0),
    agent && 'before re-sends',
    leavesOut.length > 0 && `leaves out ${leavesOut.join(' and ')}`,
  );
}

/** False for a line that only says that nothing of its kind happened. */
export function saysSomething({ value }: LabelledValue): boolean {
  return !['none', 'not used', 'nothing to check'].includes(value) && !value.endsWith('(no change)');
}
