import { recordTurn } from '../../src/session/memory';

/** Records a finished turn of Claude Code, with whatever `turn` overrides. */
export function withTurn(session, summary, turn = {}) {
  return recordTurn(session, {
    summary,
    files: [],
    lastMessage: null,
    thread: { agent: 'claude', id: 'claude-thread' },
    contextTokens: 20_000,
    costUsd: 0.25,
    milliseconds: 2000,
    ...turn,
  });
}
