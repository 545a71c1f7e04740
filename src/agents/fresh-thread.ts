// What a fresh thread costs before it does any work. The rollover offer and the panel's estimate share these.
import { PREFERRED_AGENT, PROFILES, profileOf } from './profiles';

export function usualFirstRequest(agent: string | null): number {
  return (profileOf(agent) ?? PROFILES[PREFERRED_AGENT]).firstRequestTokens;
}

/** An assumption: the files that the agent reads again after a rollover. */
export const READ_AGAIN_TOKENS = 15_000;
