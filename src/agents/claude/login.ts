import * as z from 'zod';
import { readJsonReply } from '../../models/json-reply';
import type { Environment } from '../../workspace/state-folder';
import { API_KEY, askStatus, LOGGED_OUT, type Login, OTHER_LOGIN, SUBSCRIPTION, unreadable } from '../login';
import type { InstalledAgent } from '../turn';

const ClaudeStatus = z.object({ loggedIn: z.boolean(), authMethod: z.string(), apiKeySource: z.string().nullish() });

export async function claudeLogin(agent: InstalledAgent, env: Environment): Promise<Login> {
  const { stdout, stderr } = await askStatus(agent, ['auth', 'status'], env);
  const status = readJsonReply(ClaudeStatus, stdout);
  if (!status) return unreadable(stderr);
  if (!status.loggedIn) return LOGGED_OUT;
  // A key wins over a subscription when there are both.
  if (status.apiKeySource || status.authMethod.startsWith('api_key')) return API_KEY;
  return status.authMethod === 'claude.ai' ? SUBSCRIPTION : OTHER_LOGIN;
}
