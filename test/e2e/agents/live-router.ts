import { findAgents } from '../../../src/agents/installed';
import { findKeys } from '../../../src/models/keys';
import { chooseNormalizer, throughLiveAgent } from '../../../src/routing/normalizer';
import { routePrompt } from '../../../src/routing/route';
import { fileIndexOf } from '../../../src/workspace/file-index';
import { requestFor } from '../../support/small-model';

/** Routes on the agent's login: through `terminal`, or without one in a new process. */
export async function liveRouter({ env, project: folder }, terminal) {
  const access = { keys: findKeys({ env: {} }), env, agents: await findAgents(env) };
  const normalizer = throughLiveAgent(await chooseNormalizer({ name: 'slm-subscription-v2' }, access), terminal);
  const options = { normalizer, folder, files: fileIndexOf(['src/retry.ts']), env };
  return (prompt, signal = new AbortController().signal) => routePrompt(requestFor(prompt), { ...options, signal });
}
