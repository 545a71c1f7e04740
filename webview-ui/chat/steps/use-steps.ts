import { useEffect, useState } from 'react';
import type { StepNews } from '../../../src/extension/chat/steps/feed';
import type { StepRow } from '../../../src/extension/chat/steps/rows';
import { listen, post } from '../host';

export interface Steps extends Pick<StepNews, 'summary' | 'tasks'> {
  rows: StepRow[];
  /** How many rows come before those. */
  earlier: number;
}

type Received = Pick<StepNews, 'summary' | 'tasks' | 'total'> & { rows: Map<number, StepRow> };

const NOTHING: Received = { summary: null, tasks: [], total: 0, rows: new Map() };

/** The latest `count` rows of a list, which the host keeps up to date. */
export function useSteps(cardId: string, parent: string | null, count: number): Steps {
  const [{ summary, tasks, total, rows }, setReceived] = useState(NOTHING);
  useEffect(() => {
    const stop = listen((message) => {
      if (message.type !== 'steps' || message.cardId !== cardId || message.parent !== parent) return;
      setReceived((before) => ({ ...message, rows: new Map([...before.rows, ...message.rows]) }));
    });
    return () => {
      stop();
      post({ type: 'showSteps', cardId, parent, count: null });
    };
  }, [cardId, parent]);
  useEffect(() => post({ type: 'showSteps', cardId, parent, count }), [cardId, parent, count]);

  const earlier = Math.max(0, total - count);
  const inSight = Array.from({ length: total - earlier }, (_, index) => rows.get(earlier + index) ?? []).flat();
  return { summary, tasks, rows: inSight, earlier };
}
