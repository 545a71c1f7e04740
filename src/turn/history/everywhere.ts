// Every project's sessions, and the agents' own threads that are in none of them.
import { setImmediate as nextTurnOfEventLoop } from 'node:timers/promises';
import type { AgentId } from '../../agents/turn';
import { listSessions } from '../../session/history';
import { openStore } from '../../session/store';
import type { PastThread } from '../../telemetry/usage/scan';
import { findInThread, titleOfThread } from '../../telemetry/usage/words';
import { allProjects } from '../../workspace/project-state';
import { homeFolder } from '../../workspace/state-folder';
import type { Checkout } from '../checkout';
import { findInSession } from './search';

export interface PastSession {
  /** Our id for a session, or the agent's own for a thread. */
  id: string;
  title: string;
  turns: number;
  updatedAt: number;
  /** Its project's folder. */
  project: string;
  agent?: AgentId;
  /** Set if only the agent has it. */
  thread?: PastThread;
  /** See `findInSession`. */
  find(text: string, signal?: AbortSignal): Promise<string | null>;
}

/** Newest first. */
export async function listEverywhere(checkout: Checkout, threads: PastThread[]): Promise<PastSession[]> {
  const all: PastSession[] = [];
  const taken = new Set<string>();
  for (const { state, folder } of allProjects(homeFolder(checkout.env))) {
    const store = openStore(state, { warn: checkout.store.warn });
    for (const session of (await listSessions(store)).filter(({ isBlank }) => !isBlank)) {
      const { id, title, turns, updatedAt } = session;
      const find: PastSession['find'] = (text, signal) => findInSession(store, session, text, signal);
      all.push({ id, title, turns, updatedAt, project: folder ?? 'unknown', find });
      for (const threadId of session.threadIds) taken.add(threadId);
    }
    await nextTurnOfEventLoop();
  }
  for (const thread of threads) {
    const { id, agent, prompts, updatedAt, project, firstPrompt } = thread;
    if (!firstPrompt || updatedAt === 0 || taken.has(id)) continue;
    const title = await titleOfThread(thread);
    const find: PastSession['find'] = async (text) =>
      title.toLowerCase().includes(text.toLowerCase()) ? '' : findInThread(thread, text);
    all.push({ id, title, turns: prompts, updatedAt, project, agent, thread, find });
  }
  return all.sort((one, other) => other.updatedAt - one.updatedAt);
}
