// For a prompt that goes before the small model has replied. The model's reading then serves only memory and constraints.
import type { Decision, RouteRequest } from './decision';
import { OFFLINE } from './normalizer';
import { type RouteOptions, routePrompt } from './route';

const GOES_AT_ONCE = 'It continues the work in hand, so it goes at once.';

export interface Alongside {
  /** By the offline rules. It always has something to forward. */
  decision: Decision;
  /** The same decision with the small model's reading. It never rejects. */
  later: Promise<Decision>;
}

export async function routeAlongside(request: RouteRequest, options: RouteOptions): Promise<Alongside> {
  const going = { ...request, autonomous: true, letSlmAnswer: false };
  const offline = await routePrompt(going, { ...options, normalizer: OFFLINE });
  const decision = offline.route === 'act' ? { ...offline, reason: GOES_AT_ONCE } : offline;
  const later = routePrompt(going, options).then(
    (late) => withLateReading(decision, late),
    () => decision,
  );
  return { decision, later };
}

/** What was sent stays as it is. A call that failed still counts, because it may have been paid for. */
export function withLateReading(sent: Decision, late: Decision): Decision {
  const { smallModel, failure, proposal, standing, suggested, spec } = late;
  if (!smallModel) return sent;
  if (failure) return { ...sent, smallModel, failure };
  const { route, reason, downstream_prompt, question, options, answer } = sent.spec;
  const read = { ...spec, route, reason, downstream_prompt, question, options, answer };
  return { ...sent, smallModel, proposal, standing, suggested, spec: read };
}
