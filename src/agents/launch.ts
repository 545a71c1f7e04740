// What headless and terminal launches have in common.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Environment } from '../workspace/state-folder';
import type { WatchStart } from './driver';
import { DRIVERS } from './drivers';
import { sizeOf } from './files';
import { AGENT_NAMES } from './installed';
import { outcomeOf } from './observed-turn';
import { PROFILES } from './profiles';
import type { AgentId, AgentOutcome, AgentRequest } from './turn';

const LOGIN_PROBLEM = /not logged in|\/login|\b401\b|unauthori[sz]ed|invalid api key|authentication/i;
const LIMIT = /\b429\b|(rate|usage|session|weekly).limit|hit your .{0,20}limit/i;

/** Notes where a resumed transcript ends now, so that earlier turns are neither read nor counted. */
export async function markStart(request: AgentRequest, env: Environment): Promise<WatchStart> {
  const { agent, cwd, resume, slashCommand } = request;
  const transcript = resume && (await DRIVERS[agent.id].findTranscript(resume, env));
  const thread = resume ? { id: resume, offset: transcript ? await sizeOf(transcript) : 0 } : null;
  return { id: randomUUID(), cwd, launchedAt: Date.now(), thread, messageDigest: null, slashCommand };
}

/** The user's arguments and ours. `parent` is a folder of this launch. Without our files the agent runs as it is. */
export async function argsOf(request: AgentRequest, parent: string, env: Environment): Promise<string[]> {
  const { agent, args, cwd, rollsOver } = request;
  if (!rollsOver) return args;
  const place = { args, cwd, folder: join(parent, 'rollover') };
  return [...args, ...(await DRIVERS[agent.id].rolloverArgs(place, env).catch(() => []))];
}

export function failure(error: string): AgentOutcome {
  return { ...outcomeOf([], 'failed'), error };
}

/** Adds the next step to an error that the agent reported. */
export function explainError(agent: AgentId, error: string): string {
  const reported = `${AGENT_NAMES[agent]} reported: ${error.trim()}`;
  if (LOGIN_PROBLEM.test(error))
    return `${reported}\nLog in with \`${PROFILES[agent].loginCommand}\`, then send the prompt again.`;
  return LIMIT.test(error) ? `${reported}\nWait until the limit resets, or go on with the other agent.` : reported;
}

export async function isArchived({ agent, resume }: AgentRequest, env: Environment): Promise<boolean> {
  return resume !== null && (await DRIVERS[agent.id].isArchived(resume, env));
}

/** The agent would ask whether to bring the thread back, where nobody may be looking. */
export function archived({ agent }: AgentRequest): AgentOutcome {
  return { ...failure(`The thread has been archived in ${agent.name}.`), resumeFailed: true };
}
