// Going back to before a turn: what it and the later ones did to the constraints and, in a rewind, to the conversation.
import * as z from 'zod';
import { endConstraints, standingIn } from '../session/constraints/standing';
import { withoutTurns } from '../session/handoff/undone';
import { storedReply } from '../session/memory';
import { Session, Thread } from '../session/session';
import { readSession, type Store, writeSession } from '../session/store';
import { leaveThreads } from '../session/threads';
import type { Turn } from '../turn/turn';
import { readTurn, writeTurn } from '../turn/turn-store';

/** `turnIds` are newest first. */
const GoingBack = z.object({ sessionId: z.string(), turnIds: z.array(z.string()), isRewind: z.boolean() });
export type GoingBack = z.infer<typeof GoingBack>;

/** What it took from the session, so that Redo can put it back. */
export const WentBack = GoingBack.extend({
  dropped: z.array(z.string()),
  revived: z.array(z.string()),
  conversation: Session.pick({ records: true, lastMessage: true, handoff: true })
    .extend({ threads: z.array(Thread.pick({ id: true, state: true })), turns: z.number() })
    .nullable(),
});
export type WentBack = z.infer<typeof WentBack>;

export function changesRules(store: Store, turns: Turn[]): boolean {
  const { dropped, revived } = rulesOf(readSession(store, turns[0]?.sessionId ?? ''), turns);
  return dropped.length + revived.length > 0;
}

/** `save` gets what Redo will need, before anything is changed. */
export function goBack(store: Store, going: GoingBack, save: (went: WentBack) => Promise<void>): Promise<WentBack> {
  return store.locked(async () => {
    const { sessionId, turnIds, isRewind } = going;
    const session = readSession(store, sessionId);
    const turns = turnIds.flatMap((id) => readTurn(store, { sessionId, id }) ?? []);
    const { dropped, revived } = rulesOf(session, turns);
    const records = session.records.filter(({ turnId }) => turnId !== null && turnIds.includes(turnId));
    const { lastMessage, handoff, threads, totals } = session;
    const states = threads.map(({ id, state }) => ({ id, state }));
    const conversation = isRewind ? { records, lastMessage, handoff, threads: states, turns: totals.turns } : null;
    const went = { ...going, dropped, revived, conversation };
    await save(went);

    const ruled = withStanding(endConstraints(session, dropped, 'dropped'), revived);
    await writeSession(store, isRewind ? rewound(store, ruled, records) : ruled);
    if (isRewind) for (const turn of turns) await writeTurn(store, { ...turn, isRewound: true });
    return went;
  });
}

export function comeForward(
  store: Store,
  { sessionId, turnIds, dropped, revived, conversation }: WentBack,
): Promise<void> {
  return store.locked(async () => {
    const ruled = withStanding(endConstraints(readSession(store, sessionId), revived, 'retired'), dropped);
    await writeSession(store, conversation ? restored(ruled, conversation) : ruled);
    for (const id of conversation ? turnIds : []) {
      const turn = readTurn(store, { sessionId, id });
      if (turn) await writeTurn(store, { ...turn, isRewound: undefined });
    }
  });
}

function rulesOf(session: Session, turns: Turn[]): Pick<WentBack, 'dropped' | 'revived'> {
  const idsOf = (effect: 'adopted' | 'retired'): Set<string> =>
    new Set(turns.flatMap(({ effects }) => effects[effect].map(({ id }) => id)));
  const [adopted, retired] = [idsOf('adopted'), idsOf('retired')];
  return {
    dropped: standingIn(session).flatMap(({ id, turnId }) =>
      adopted.has(id) || turns.some((turn) => turn.id === turnId) ? id : [],
    ),
    revived: session.constraints.flatMap(({ id, state }) =>
      state === 'retired' && retired.has(id) && !adopted.has(id) ? id : [],
    ),
  };
}

function withStanding(session: Session, ids: string[]): Session {
  const constraints = session.constraints.map((each) =>
    ids.includes(each.id) ? { ...each, state: 'standing' as const } : each,
  );
  return { ...session, constraints };
}

/** Every thread is left, since each may have heard of those turns. A fresh one gets the dialogue that remains. */
function rewound(store: Store, session: Session, gone: Session['records']): Session {
  const records = session.records.filter((record) => !gone.includes(record));
  const id = records.at(-1)?.turnId;
  const lastMessage = id ? (readTurn(store, { sessionId: session.id, id })?.lastMessage ?? null) : null;
  const handoff = session.handoff && gone[0] ? withoutTurns(session.handoff, gone[0].number) : session.handoff;
  return { ...leaveThreads(session), records, handoff, lastMessage: lastMessage && storedReply(lastMessage) };
}

function restored(session: Session, kept: NonNullable<WentBack['conversation']>): Session {
  const others = session.records.filter(({ number }) => !kept.records.some((record) => record.number === number));
  const records = [...others, ...kept.records].sort((one, other) => one.number - other.number);
  // A thread that was begun since has not heard of the turns that come back.
  if (session.totals.turns !== kept.turns) return { ...leaveThreads(session), records };
  const threads = session.threads.map((thread) => ({ ...thread, ...kept.threads.find(({ id }) => id === thread.id) }));
  return { ...session, records, threads, lastMessage: kept.lastMessage, handoff: kept.handoff };
}
