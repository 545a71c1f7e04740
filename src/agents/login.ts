import { excerpt } from '../models/failures';
import type { Billing } from '../models/usage';
import { inScratchFolder, type ProgramResult, runProgram } from '../workspace/run-program';
import type { Environment } from '../workspace/state-folder';
import type { InstalledAgent } from './turn';

export interface Login {
  loggedIn: boolean;
  billing: Billing;
  /** Completes "Codex is …". It never holds any part of a key. */
  detail: string;
}

const TIMEOUT_MS = 10_000;

export const SUBSCRIPTION: Login = { loggedIn: true, billing: 'subscription', detail: 'logged in with a subscription' };
export const API_KEY: Login = { loggedIn: true, billing: 'api', detail: 'logged in with an API key' };
export const OTHER_LOGIN: Login = { loggedIn: true, billing: 'unknown', detail: 'logged in' };
export const LOGGED_OUT: Login = { loggedIn: false, billing: 'unknown', detail: 'not logged in' };

/** Runs the agent's own command for its login. Its token is never read, nor checked with the provider. */
export function askStatus({ executable }: InstalledAgent, args: string[], env: Environment): Promise<ProgramResult> {
  return inScratchFolder(env, (cwd) =>
    runProgram(executable, args, { cwd, env, signal: AbortSignal.timeout(TIMEOUT_MS) }),
  );
}

export function unreadable(message: string): Login {
  return { ...LOGGED_OUT, detail: `not reporting its login (${excerpt(message) || 'no reply'})` };
}
