import type { AgentId } from '../agents/turn';
import type { MemoryMode } from '../session/memory';
import { readSession } from '../session/store';
import { threadSize } from '../session/thread-size';
import { count, dollars, plural } from '../text/numbers';
import type { Checkout } from '../turn/checkout';
import { exchangeReader } from '../turn/exchange';
import { progress } from './output';

/** After a turn, since only the next command can take the offer. */
export async function offerRollover(
  { store, settings }: Checkout,
  sessionId: string,
  agent: AgentId,
  memory: MemoryMode,
): Promise<void> {
  const readExchange = exchangeReader(store, sessionId);
  const offer = (await threadSize(readSession(store, sessionId), { agent, memory, settings, readExchange }))?.offer;
  if (!offer) return;
  const { keep, fresh, paysOffAfter } = offer;
  const cost = (usd: number | null): string => (usd === null ? '' : ` (~${dollars(usd, 2)})`);
  const payOff = paysOffAfter === null ? '' : `, which should cost less after about ${plural(paysOffAfter, 'request')}`;
  progress(
    `The next request carries ${count(keep.tokens)} tokens${cost(keep.usd)}. ` +
      `Add --rollover for a fresh thread of ~${count(fresh.tokens)}${cost(fresh.usd)}${payOff}.`,
    'yellow',
  );
}
