// How a turn or a session change reads in a table, in the panel and on the command line.

import { joined } from '../../text/lists';
import { count, dollars, plural } from '../../text/numbers';
import type { SessionEvent } from '../log/events';
import { type Account, type Posting, unitOf } from './account';
import { routeGroup, type TurnRow } from './summary';
import { NOT_APPLICABLE, signedAmount, UNKNOWN } from './wording';

const SESSION_TITLES: Record<SessionEvent['action'], string> = {
  restart: 'Restart',
  checkpoint: 'Checkpoint',
  bootstrap: 'Bootstrap from handoff',
  new: 'New session',
};

export type TurnCells = Record<'input' | 'cached' | 'output' | 'cost' | 'files' | 'net', string>;

export function cellNotes(account: Account): string {
  const unit = unitOf(account) === 'usd' ? 'dollars' : 'tokens';
  return `Tokens and cost are the agent’s; * marks a list-price equivalent. Net estimates the ${unit} saved (+) or added (-), before re-sends, as on the turn’s receipt.`;
}

export function netCell(saved: Posting, account: Account): string {
  const unit = unitOf(account);
  return unit === 'usd' && !saved.isPriced && saved.usd === 0 ? NOT_APPLICABLE : signedAmount(saved[unit], unit);
}

export function turnCells({ receipt: { agent, filesChanged, net } }: TurnRow, account: Account): TurnCells {
  const saved = { tokens: net.savedTokens ?? 0, usd: net.savedUsd ?? 0, isPriced: net.savedUsd !== null };
  const figure = (value: number | undefined): string => {
    if (!agent) return NOT_APPLICABLE;
    return value === undefined ? UNKNOWN : count(value);
  };
  const unpriced = agent?.unpricedModels.length ? NOT_APPLICABLE : figure(undefined);
  return {
    input: figure(agent?.usage?.inputTokens),
    cached: figure(agent?.usage?.cachedInputTokens),
    output: figure(agent?.usage?.outputTokens),
    cost: !agent || agent.costUsd === null ? unpriced : `${dollars(agent.costUsd)}${agent.listPrice ? '*' : ''}`,
    files: figure(filesChanged?.length),
    net: netCell(saved, account),
  };
}

export function troubleOf({ status }: TurnRow): string | null {
  if (status === 'unsent') return 'not sent';
  return status === 'failed' || status === 'interrupted' ? status : null;
}

export function routeText(turn: TurnRow): string {
  return turn.clarified && turn.route !== 'clarify' ? `clarify → ${turn.route}` : routeGroup(turn);
}

export function sessionTitle(event: SessionEvent): string {
  return SESSION_TITLES[event.action];
}

export function sessionText(event: SessionEvent): string {
  const before =
    event.tokensBefore === null ? `context ${UNKNOWN}` : `${plural(event.tokensBefore, 'token')} of context`;
  return joined(plural(event.turns, 'turn'), `${before} before, ~${count(event.tokensAfter)} carried`);
}
