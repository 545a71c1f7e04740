// What a fresh thread costs before it does any work. The rollover offer and the panel's estimate share these.

/** The agent's instructions and tools: the median first request of 259 public sessions. */
export function usualFirstRequest(agent: string | null): number {
  return agent === 'codex' ? 24_000 : 25_000;
}

/** An assumption: the files that the agent reads again after a rollover. */
export const READ_AGAIN_TOKENS = 15_000;
