import * as z from 'zod';
import { excerpt } from '../models/failures';
import { readJsonReply } from '../models/json-reply';
import type { Billing } from '../models/usage';
import { messageOf } from '../workspace/errors';
import { inScratchFolder, type ProgramResult, runProgram } from '../workspace/run-program';
import type { Environment } from '../workspace/state-folder';
import { codexConnection } from './codex/provider';
import type { AgentId, InstalledAgent } from './turn';

export interface Login {
  loggedIn: boolean;
  billing: Billing;
  /** Completes "Codex is …". It never holds any part of a key. */
  detail: string;
}

export const LOGIN_COMMANDS: Record<AgentId, string> = { claude: 'claude auth login', codex: 'codex login' };

const STATUS_ARGUMENTS: Record<AgentId, string[]> = { claude: ['auth', 'status'], codex: ['login', 'status'] };
const TIMEOUT_MS = 10_000;

const SUBSCRIPTION: Login = { loggedIn: true, billing: 'subscription', detail: 'logged in with a subscription' };
const API_KEY: Login = { loggedIn: true, billing: 'api', detail: 'logged in with an API key' };
const OTHER_LOGIN: Login = { loggedIn: true, billing: 'unknown', detail: 'logged in' };
const OWN_PROVIDER: Login = { loggedIn: true, billing: 'unknown', detail: 'set up with a provider of your own' };
const LOGGED_OUT: Login = { loggedIn: false, billing: 'unknown', detail: 'not logged in' };

/** Asks the agent itself, which costs a process start. Its token is never read, nor checked with the provider. */
export async function loginOf(agent: InstalledAgent, env: Environment): Promise<Login> {
  try {
    if (agent.id === 'codex' && (await codexConnection(env)).ownProvider) return OWN_PROVIDER;
    const status = await inScratchFolder(env, (cwd) =>
      runProgram(agent.executable, STATUS_ARGUMENTS[agent.id], { cwd, env, signal: AbortSignal.timeout(TIMEOUT_MS) }),
    );
    return agent.id === 'claude' ? claudeLogin(status) : codexLogin(status);
  } catch (error) {
    return unreadable(messageOf(error));
  }
}

const ClaudeStatus = z.object({ loggedIn: z.boolean(), authMethod: z.string(), apiKeySource: z.string().nullish() });

function claudeLogin({ stdout, stderr }: ProgramResult): Login {
  const status = readJsonReply(ClaudeStatus, stdout);
  if (!status) return unreadable(stderr);
  if (!status.loggedIn) return LOGGED_OUT;
  // A key wins over a subscription when there are both.
  if (status.apiKeySource || status.authMethod.startsWith('api_key')) return API_KEY;
  return status.authMethod === 'claude.ai' ? SUBSCRIPTION : OTHER_LOGIN;
}

function codexLogin({ exitCode, stderr }: ProgramResult): Login {
  if (exitCode !== 0) return /not logged in/i.test(stderr) ? LOGGED_OUT : unreadable(stderr);
  if (/API key/i.test(stderr)) return API_KEY;
  return /ChatGPT/.test(stderr) ? SUBSCRIPTION : OTHER_LOGIN;
}

function unreadable(message: string): Login {
  return { ...LOGGED_OUT, detail: `not reporting its login (${excerpt(message) || 'no reply'})` };
}
