import { recordTurn } from '../../src/session/memory';

/** Records a finished turn, with whatever `turn` overrides. */
export function withTurn(session, summary, turn = {}) {
  return recordTurn(session, {
    turnId: `turn-${session.totals.turns + 1}`,
    threadId: 'claude-thread',
    summary,
    status: 'finished',
    files: [],
    lastMessage: null,
    spent: { costUsd: 0.25, milliseconds: 2000 },
    counted: null,
    ...turn,
  });
}
