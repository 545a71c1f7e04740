import { messageOf } from '../workspace/errors';
import type { Environment } from '../workspace/state-folder';
import { DRIVERS } from './drivers';
import { type Login, unreadable } from './login';
import type { InstalledAgent } from './turn';

/** Asks the agent itself, which costs a process start. Never rejects. */
export function loginOf(agent: InstalledAgent, env: Environment): Promise<Login> {
  return DRIVERS[agent.id].login(agent, env).catch((error: unknown) => unreadable(messageOf(error)));
}
