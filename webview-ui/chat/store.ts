// What the host has told the view. A card keeps its identity until it changes, so unchanged cards never render again.
import { useSyncExternalStore } from 'react';
import type { Card, TurnCard } from '../../src/extension/chat/cards';
import type { ChatStatus, HostMessage } from '../../src/extension/chat/protocol';

interface Chat {
  status: ChatStatus | null;
  cards: Card[] | null;
  hasEarlier: boolean;
  files: { query: string; paths: string[] };
}

export interface Store<State> {
  get(): State;
  set(state: State): void;
  use(): State;
}

export function createStore<State>(initial: State): Store<State> {
  let state = initial;
  const listeners = new Set<() => void>();
  const get = (): State => state;
  function subscribe(listener: () => void): () => void {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }
  function set(next: State): void {
    state = next;
    for (const listener of listeners) listener();
  }
  return { get, set, use: () => useSyncExternalStore(subscribe, get) };
}

export const chat = createStore<Chat>({
  status: null,
  cards: null,
  hasEarlier: false,
  files: { query: '', paths: [] },
});

export function chatAfter(state: Chat, message: HostMessage): Chat {
  const cards = state.cards ?? [];
  switch (message.type) {
    case 'status':
      return { ...state, status: message.status };
    case 'chat':
      return { ...state, cards: message.cards, hasEarlier: message.hasEarlier };
    case 'card': {
      const index = cards.findLastIndex(({ id }) => id === message.card.id);
      return { ...state, cards: index < 0 ? [...cards, message.card] : cards.with(index, message.card) };
    }
    case 'removeCard':
      return { ...state, cards: cards.filter(({ id }) => id !== message.cardId) };
    case 'files':
      return { ...state, files: message };
    default:
      return state;
  }
}

export const turnsOf = (cards: Card[] | null): TurnCard[] => cards?.filter((card) => card.kind === 'turn') ?? [];
