import { ask } from '../../models/ask';
import type { NormalizerName } from '../../routing/decision';
import type { Normalizer } from '../../routing/normalizer';
import { isSessionId, SESSIONS } from '../../session/layout';
import { openStore } from '../../session/store';
import { entryIds, readTurn } from '../../turn/turn-store';
import { type Check, type DoctorAction, failed, ok, warning } from './check';

const NAME = 'Normalizer';
const RECENT_TURNS = 30;

export async function checkNormalizer(normalizer: Normalizer, wanted: NormalizerName, state: string): Promise<Check> {
  const { name, description, problem, transport, timeoutSeconds } = normalizer;
  if (problem) return failed(NAME, description, problem, keyActionFor(problem));
  if (name === 'heuristic' && wanted !== 'heuristic') {
    const fix =
      'For a small model, log in to an agent, set ANTHROPIC_API_KEY or OPENAI_API_KEY, or run PromptPilot: Set API Key.';
    return warning(NAME, description, fix, { kind: 'set-api-key' });
  }
  // Only a call shows that a key or a server works. An agent's login has a check of its own.
  if (!transport || !(normalizer.direct || hasFailedLately(state))) return ok(NAME, description);
  const request = {
    system: 'Reply with one word.',
    input: 'Ready?',
    schema: null,
    signal: new AbortController().signal,
  };
  const reply = await ask(transport, request, timeoutSeconds);
  return 'failure' in reply
    ? failed(NAME, reply.failure, 'Until that is corrected, prompts go as typed.', keyActionFor(reply.failure))
    : ok(NAME, `${description} It answers.`);
}

function keyActionFor(problem: string): DoctorAction | null {
  return /API key/.test(problem) ? { kind: 'set-api-key' } : null;
}

/** Looks at all sessions, because a new one has the same login. */
function hasFailedLately(state: string): boolean {
  const store = openStore(state, { warn() {} });
  const decisions = store
    .list(SESSIONS)
    .filter(isSessionId)
    .flatMap((sessionId) => entryIds(store, sessionId).map((id) => ({ sessionId, id })))
    .sort((one, other) => (one.id < other.id ? -1 : 1))
    .slice(-RECENT_TURNS)
    .map((ref) => readTurn(store, ref)?.decision);
  return Boolean(decisions.findLast((decision) => decision?.smallModel || decision?.failure)?.failure);
}
