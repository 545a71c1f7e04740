import * as z from 'zod';
import type { Activity } from '../../activity';
import type { Connection } from '../server/socket';
import { Loaded, Resumed, type ServerEvent, ServerThread, type Settings, type Status } from './protocol';

const MAX_TEXT_LENGTH = 8000;

/** What is known of the thread that the terminal shows. */
export interface Shown {
  id: string;
  model: string | null;
  /** Null until we are subscribed, which needs a first turn. */
  settings: Settings | null;
  turnId: string | null;
  text: string;
  retry: Activity['retry'];
  /** The client ids of the messages that have entered a turn. */
  entered: Set<string | null>;
}

/** Follows the server's threads, to know which of them the terminal shows and what it is doing. */
export function trackThreads() {
  const threads = new Map<string, ServerThread>();
  const statuses = new Map<string, Status>();
  let shown: Shown | null = null;

  function show(thread: ServerThread | undefined): void {
    if (!thread || thread.id === shown?.id) return;
    if (thread.ephemeral || thread.parentThreadId || typeof thread.source === 'object') return;
    const { id, model } = thread;
    shown = { id, model, settings: null, turnId: null, text: '', retry: null, entered: new Set() };
  }

  function add(thread: ServerThread): void {
    threads.set(thread.id, thread);
    if (!statuses.has(thread.id)) statuses.set(thread.id, thread.status);
    show(thread);
  }

  function take(event: Exclude<ServerEvent, { method: 'skills/changed' }>): void {
    if (event.method === 'thread/started') add(event.params.thread);
    else if (event.method === 'thread/status/changed') {
      const { threadId, status } = event.params;
      if (status.type === 'active' && statuses.get(threadId)?.type !== 'active') show(threads.get(threadId));
      statuses.set(threadId, status);
    } else if (shown?.id === event.params.threadId) Object.assign(shown, newsIn(event, shown));
  }

  /** Asks about the threads that no event has described, such as a resumed one. */
  async function discover(server: Connection): Promise<void> {
    const ids = shown ? [...statuses.keys()] : Loaded.parse(await server.call('thread/loaded/list', {})).data;
    const reading = ids
      .filter((id) => !threads.has(id))
      .map((threadId) => server.call('thread/read', { threadId }).catch(() => statuses.delete(threadId)));
    const found = (await Promise.all(reading)).flatMap(
      (answer) => z.object({ thread: ServerThread }).safeParse(answer).data?.thread ?? [],
    );
    for (const thread of found.sort((a, b) => a.updatedAt - b.updatedAt)) add(thread);
    const current = shown;
    if (!current || current.settings) return;
    const resumed = await server.call('thread/resume', { threadId: current.id, excludeTurns: true }).catch(() => null);
    current.settings = Resumed.safeParse(resumed).data ?? current.settings;
  }

  return {
    take,
    discover,
    shown: (): Shown | null => shown,
    status: (): Status | null => statuses.get(shown?.id ?? '') ?? null,
    hasActiveSubagent: (): boolean =>
      [...threads.values()].some(
        ({ id, ephemeral }) => id !== shown?.id && !ephemeral && statuses.get(id)?.type === 'active',
      ),
  };
}

function newsIn(event: ServerEvent, shown: Shown): Partial<Shown> {
  switch (event.method) {
    case 'thread/settings/updated':
      return { settings: event.params.threadSettings };
    case 'turn/started':
      return { turnId: event.params.turn.id, text: '' };
    case 'turn/completed':
      return { text: '', retry: null };
    case 'item/started': {
      const { type, clientId } = event.params.item;
      if (type === 'userMessage') shown.entered.add(clientId);
      return { retry: null, ...(type === 'agentMessage' && { text: '' }) };
    }
    case 'item/agentMessage/delta':
      return { text: (shown.text + event.params.delta).slice(-MAX_TEXT_LENGTH) };
    case 'error': {
      const { message, additionalDetails } = event.params.error;
      const attempt = (shown.retry?.attempt ?? 0) + 1;
      const retry = { message: additionalDetails ?? message, attempt, resetsAt: null };
      return { retry: event.params.willRetry ? retry : null };
    }
    default:
      return {};
  }
}
