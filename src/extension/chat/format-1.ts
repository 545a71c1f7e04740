// Moves a chat that the first release stored into the store. What that release wrote is left as it is.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Memento } from 'vscode';
import * as z from 'zod';
import { AGENT_NAMES } from '../../agents/installed';
import { TerminalHandle } from '../../agents/terminal/handle';
import { AgentId } from '../../agents/turn';
import { SmallModelCall } from '../../models/usage';
import { Clarification, Decision } from '../../routing/decision';
import { fromReleased, ReleasedSession } from '../../session/format-1';
import { titleFrom } from '../../session/memory';
import { emptySession } from '../../session/session';
import { findSession, isDeleted, type Store, writeSession } from '../../session/store';
import { releasedChanges } from '../../turn/changes';
import { Attachment, isRunning, NO_EFFECTS, newRun, newTurn, Phase, Turn } from '../../turn/turn';
import { Notice, writeEntry } from '../../turn/turn-store';
import { STORE_FORMAT } from '../../workspace/format';
import { fingerprint } from '../../workspace/state-folder';

const Stamp = z.object({ id: z.string(), createdAt: z.number(), updatedAt: z.number() });

const TurnCard = Stamp.extend({
  kind: z.literal('turn'),
  phase: Phase,
  fromTerminal: z.boolean(),
  prompt: z.string(),
  attachments: z.array(Attachment),
  clarification: Clarification.nullable(),
  decision: Decision.nullable(),
  context: z.string().nullable(),
  agentName: z.string().nullable(),
  lastMessage: z.string().nullable(),
  files: z
    .array(z.object({ path: z.string(), change: z.enum(['added', 'modified', 'deleted']), savedByUser: z.boolean() }))
    .nullable(),
  snapshots: z.object({ before: z.string(), after: z.string() }).nullable(),
  brokenConstraints: Turn.shape.broken,
  retired: z.array(z.object({ id: z.string(), text: z.string() })),
  notes: z.array(z.string()),
  problems: z.array(z.object({ message: z.string() })),
  receipt: Turn.shape.receipt,
});

const ReleasedEntry = z.object({
  card: z.discriminatedUnion('kind', [TurnCard, Notice.omit({ v: true, sessionId: true })]),
  owner: z.number(),
  preview: z.boolean().optional(),
  plan: z.object({ memory: Turn.shape.memory, smallModelCalls: z.array(SmallModelCall) }).optional(),
  turn: z.object({ startedAt: z.number(), resume: z.string().nullable() }).optional(),
  terminal: TerminalHandle.optional(),
});
type ReleasedEntry = z.infer<typeof ReleasedEntry>;

const Revision = z.object({ v: z.literal(1), revision: z.number(), value: z.unknown() });

export interface ReleasedWindow {
  state: Pick<Memento, 'get'>;
  globalStorage: string;
  /** The opened folder, or '' for none. */
  opened: string;
  /** Where that folder lies in the project. */
  folder: string;
}

/** Returns the session's id, or null if the window had nothing. The session is written last, so this can be repeated. */
export async function upgradeWindow(store: Store, window: ReleasedWindow): Promise<string | null> {
  const [stored, chat] = [newest(window, 'session'), newest(window, 'chat')];
  const released = ReleasedSession.safeParse(stored).data;
  const cards = Array.isArray(chat) ? chat : [];
  if (!released && cards.length === 0) return null;
  const session = released ? fromReleased(released, window.folder) : emptySession(fingerprint(window.opened));
  if (isDeleted(store, session.id)) return null;
  if (findSession(store, session.id)) return session.id;

  const entries = cards.flatMap((card) => ReleasedEntry.safeParse(card).data ?? []);
  const unread = cards.length - entries.length + (stored !== undefined && !released ? 1 : 0);
  const converted = entries.map((entry) => entryFrom(entry, session.id, window));
  for (const entry of converted) await store.locked(() => writeEntry(store, entry));
  const first = converted.find((entry) => entry.kind === 'turn');
  const title = first ? titleFrom(first.prompt) : session.title;
  await store.locked(() =>
    writeSession(store, { ...session, title, createdAt: first?.createdAt ?? session.createdAt }),
  );
  if (unread > 0)
    store.warn(`${unread} of the records from the earlier version are damaged, and were left where they are.`);
  return session.id;
}

/** Each window had its own copy besides a shared file, and the higher revision counted. */
function newest({ state, globalStorage, opened }: ReleasedWindow, name: string): unknown {
  const copies = [
    state.get(`${name}:${opened}`),
    jsonIn(join(globalStorage, 'windows', fingerprint(opened), `${name}.json`)),
  ];
  const readable = copies.flatMap((copy) => Revision.safeParse(copy).data ?? []);
  return readable.sort((first, second) => second.revision - first.revision)[0]?.value;
}

function jsonIn(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

function entryFrom(entry: ReleasedEntry, sessionId: string, { opened, folder }: ReleasedWindow): Turn | Notice {
  const { card, plan, turn: open, terminal } = entry;
  if (card.kind === 'notice') return { ...card, v: STORE_FORMAT, sessionId };
  const { fromTerminal, agentName, files, snapshots, brokenConstraints, retired, problems, ...same } = card;
  const inProject = (path: string): string => (folder ? `${folder}/${path}` : path);
  const messages = problems.map(({ message }) => message);
  const hasError = card.phase === 'failed' || card.phase === 'unsent';
  const changed = files?.map((file) => ({ ...file, path: inProject(file.path) }));
  const run = {
    ...newRun(opened, open?.startedAt ?? card.createdAt),
    resume: open?.resume ?? null,
    terminal: terminal ?? null,
  };
  const turn = newTurn({
    ...same,
    ...plan,
    sessionId,
    source: fromTerminal ? 'terminal' : 'editor',
    owner: `${entry.owner}-`,
    wants: { review: entry.preview },
    agent: AgentId.options.find((id) => AGENT_NAMES[id] === agentName) ?? null,
    effects: { ...NO_EFFECTS, retired },
    run: terminal ? run : null,
    error: (hasError && messages[0]) || null,
    warnings: messages.slice(hasError ? 1 : 0),
    changes: changed && snapshots ? releasedChanges(changed, snapshots) : null,
    broken: brokenConstraints.map(({ constraint, file }) => ({ constraint, file: inProject(file) })),
  });
  return isRunning(turn) && !terminal ? { ...turn, phase: 'interrupted' } : turn;
}
