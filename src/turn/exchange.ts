import { isBareReply } from '../routing/offline/instant';
import type { ReadExchange } from '../session/dialogue';
import type { Store } from '../session/store';
import { maskStored } from '../workspace/known-secrets';
import { wholeReply } from './life/outcome';
import { readTurn } from './turn-store';

/** Reads what was said in a session's turns, for a thread that has missed them. */
export function exchangeReader(store: Store, sessionId: string): ReadExchange {
  return (id) => {
    const turn = readTurn(store, { sessionId, id });
    if (!turn) return null;
    const { prompt, clarification, edited, decision, attachments, images, steering } = turn;
    const attached = [...attachments.map(({ text }) => text), ...images.map(({ path }) => `[Image: ${path}]`)];
    return maskStored(store.stateFolder, {
      prompt: [prompt, clarification?.answer, edited && decision?.brief, ...attached].filter(Boolean).join('\n'),
      steering,
      reply: wholeReply(turn) ?? decision?.answer ?? null,
      isTask: !isBareReply(prompt) && !turn.continues,
    });
  };
}
