// Opens a session that the first release stored. Its file is left as it is.
import * as z from 'zod';
import { AgentId, TurnStatus } from '../agents/turn';
import { constraintFrom } from '../constraints/derive';
import type { Constraint } from '../constraints/record';
import { ownFolderOf } from '../workspace/path-state';
import { openRecords } from '../workspace/records';
import { Handoff } from './handoff/content';
import { titleFrom } from './memory';
import { emptySession, Session, type Thread } from './session';
import { newThread } from './threads';

const SeenBy = z.array(AgentId);

export const ReleasedSession = z.object({
  v: z.literal(1),
  id: z.string(),
  records: z.array(
    z.object({
      summary: z.string(),
      status: TurnStatus,
      files: z.array(z.string()),
      moreFiles: z.number(),
      seenBy: SeenBy,
    }),
  ),
  lastMessage: z.string().nullable(),
  constraints: z.array(z.string()),
  retired: z.array(z.object({ text: z.string() })),
  threads: z.partialRecord(AgentId, z.string()),
  toldConstraints: z.partialRecord(AgentId, z.array(z.string())).default({}),
  handoff: z
    .object({ content: Handoff, source: z.string(), generated: z.array(z.string()), seenBy: SeenBy })
    .nullable(),
  writtenHandoff: z.string().nullable(),
  contextTokens: z.number().nullable(),
  lastTurnAt: z.iso.datetime().nullable(),
  totals: Session.shape.totals,
});
export type ReleasedSession = z.infer<typeof ReleasedSession>;

export function releasedCliSession(store: {
  stateFolder: string;
  checkoutId: string;
  warn(message: string): void;
}): Session | null {
  const released = openRecords(store.stateFolder, { warn: store.warn }).read(
    `${ownFolderOf(store.checkoutId)}/session.json`,
    ReleasedSession,
  );
  return released && fromReleased(released, '');
}

/** The editor's paths started at the opened folder, which lies at `folder` in the project. */
export function fromReleased(old: ReleasedSession, folder: string): Session {
  const { id, lastMessage, writtenHandoff, totals, handoff } = old;
  const lastTurnAt = old.lastTurnAt === null ? null : Date.parse(old.lastTurnAt);
  const forgotten = Math.max(0, totals.turns - old.records.length);
  const constraint = (text: string): Constraint =>
    constraintFrom(text, { origin: 'released', lasts: 'session', confirmed: false, turnId: null, folder });
  const latestAgent = old.records.at(-1)?.seenBy[0];

  function threadOf(agent: AgentId, threadId: string): Thread {
    const unseen = old.records.findIndex(({ seenBy }) => !seenBy.includes(agent));
    const told = {
      constraints: old.toldConstraints[agent] ?? [],
      turns: forgotten + (unseen < 0 ? old.records.length : unseen),
      remarks: 0,
      handoff: handoff?.seenBy.includes(agent) ?? false,
    };
    const size = agent === latestAgent && { contextTokens: old.contextTokens, lastTurnAt };
    return { ...newThread(agent, threadId), isOurs: true, told, ...size };
  }

  const title = handoff?.content.goal || old.records[0]?.summary;
  return {
    ...emptySession(id),
    ...(lastTurnAt && { createdAt: lastTurnAt, updatedAt: lastTurnAt }),
    title: title ? titleFrom(title) : null,
    records: old.records.map(({ seenBy: [agent], files, ...record }, index) => ({
      ...record,
      turnId: null,
      number: forgotten + index + 1,
      threadId: (agent && old.threads[agent]) ?? null,
      files: files.map((file) => (folder ? `${folder}/${file}` : file)),
    })),
    lastMessage,
    constraints: [
      ...old.retired.map(({ text }): Constraint => ({ ...constraint(text), state: 'retired' })),
      ...old.constraints.map(constraint),
    ],
    threads: AgentId.options
      .toSorted((agent) => (agent === latestAgent ? 1 : -1))
      .flatMap((agent) => (old.threads[agent] ? threadOf(agent, old.threads[agent]) : [])),
    handoff: handoff && { ...handoff, covers: 0, isWaiting: handoff.seenBy.length === 0 },
    writtenHandoff,
    lastTurnAt,
    totals,
  };
}
