import type { Environment } from '../../workspace/state-folder';
import { API_KEY, askStatus, LOGGED_OUT, type Login, OTHER_LOGIN, SUBSCRIPTION, unreadable } from '../login';
import type { InstalledAgent } from '../turn';
import { codexConnection } from './provider';

const OWN_PROVIDER: Login = { loggedIn: true, billing: 'unknown', detail: 'set up with a provider of your own' };

export async function codexLogin(agent: InstalledAgent, env: Environment): Promise<Login> {
  if ((await codexConnection(env)).ownProvider) return OWN_PROVIDER;
  const { exitCode, stderr } = await askStatus(agent, ['login', 'status'], env);
  if (exitCode !== 0) return /not logged in/i.test(stderr) ? LOGGED_OUT : unreadable(stderr);
  if (/API key/i.test(stderr)) return API_KEY;
  return /ChatGPT/.test(stderr) ? SUBSCRIPTION : OTHER_LOGIN;
}
