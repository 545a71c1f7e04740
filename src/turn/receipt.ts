// A stored turn's receipt at today's prices, which the user may have entered since it ended.
import type { PriceList } from '../models/prices';
import { receiptWith } from '../telemetry/report/receipt';
import { pricedLines } from '../telemetry/report/receipt-lines';
import { agentEvent, routedEvent } from './life/log-entry';
import { outcomeIn } from './life/outcome';
import { hasBegun, isDecided, type Turn } from './turn';

export function repriced(turn: Turn, prices: PriceList | null): Turn {
  const { estimates, receipt } = turn;
  if (!prices || !estimates || receipt.length === 0 || !isDecided(turn)) return turn;
  const event = hasBegun(turn) ? agentEvent(turn, outcomeIn(turn.run), [], 0) : routedEvent(turn);
  const lines = pricedLines(receiptWith({ ...event, tokens: estimates.tokens }, estimates.removed, prices));
  return { ...turn, receipt: receipt.map((line) => lines.find(({ label }) => label === line.label) ?? line) };
}
