// Makes a session of a thread that PromptPilot never saw. Its turns have no snapshots, and so no undo.
import { existsSync } from 'node:fs';
import { endedWith } from '../../agents/events';
import { newObservedTurn, type ObservedTurn, outcomeOf } from '../../agents/observed-turn';
import { readTurns } from '../../agents/read-turns';
import { loadPrices, type PriceList } from '../../models/prices';
import { isSessionId, SESSIONS } from '../../session/layout';
import { recordTurn, titleFrom } from '../../session/memory';
import { emptySession, type Session } from '../../session/session';
import { findSession, openCurrent, openStore, readSession, updateSession, writeSession } from '../../session/store';
import { threadIn, withThread } from '../../session/threads';
import { newTurnId } from '../../session/turn-ids';
import { receiptWith } from '../../telemetry/report/receipt';
import { pricedLines } from '../../telemetry/report/receipt-lines';
import type { PastThread } from '../../telemetry/usage/scan';
import { dialogueOf } from '../../telemetry/usage/words';
import { unique } from '../../text/lists';
import { settingsOrCautious } from '../../workspace/shared-settings';
import { projectRoot, stateFolder } from '../../workspace/state-folder';
import type { Checkout } from '../checkout';
import { agentEvent, wordsToRemember } from '../life/log-entry';
import { type LifeEvent, reduce } from '../life/reducer';
import { writeBinding } from '../life/uptake';
import { sendAsTyped } from '../plan';
import { appendSteps, readSteps } from '../steps/log';
import { type BegunTurn, newRun, newTurn } from '../turn';
import { writeTurn } from '../turn-store';
import type { PastSession } from './everywhere';

const NO_UNDO = 'This session was read from the agent’s own transcript, so its turns cannot be undone.';

/** The session's own project, and its id there. */
export async function openPast(
  here: Checkout,
  { id, thread, project }: PastSession,
): Promise<{ checkout: Checkout; id: string }> {
  const checkout = projectAt(here, project);
  if (thread) return { checkout, id: await openThread(checkout, thread) };
  if (!findSession(checkout.store, id)) throw new Error(`That session’s project is no longer at ${project}.`);
  return { checkout, id };
}

/** The project at this folder, or `here` if that is the same one or the folder is gone. */
function projectAt(here: Checkout, folder: string): Checkout {
  const { env, store } = here;
  const root = existsSync(folder) ? projectRoot(folder, env) : here.folder;
  const state = stateFolder(root, env);
  if (state === here.stateFolder) return here;
  // The first write makes the state folder, which is then tied to the project.
  const onWrite = existsSync(state) ? undefined : () => stateFolder(root, env);
  const opened = openStore(state, { warn: store.warn, root, onWrite });
  return { folder: root, stateFolder: state, env, store: opened, settings: settingsOrCautious(state, env, store.warn) };
}

/** Returns the session's id. A thread that has a session already keeps it. */
async function openThread(checkout: Checkout, thread: PastThread): Promise<string> {
  const { store, settings } = checkout;
  const { agent, id: threadId } = thread;
  const records = await recordsOf(checkout, thread);
  const [first] = records;
  if (!first) throw new Error('That thread’s transcript is gone, or holds no prompt.');
  await openCurrent(store);
  const fresh: Session = { ...emptySession(), title: titleFrom(first.prompt ?? '') };
  const sessionId = await store.locked(async () => {
    const known = store.list(SESSIONS).find((id) => isSessionId(id) && threadIn(readSession(store, id), threadId));
    // With its folder gone the thread is not resumed, and a fresh one is given the dialogue.
    if (!known) await writeSession(store, withThread(fresh, agent, threadId, { isOurs: existsSync(thread.cwd ?? '') }));
    return known ?? fresh.id;
  });
  if (sessionId !== fresh.id) return sessionId;

  const prices = await loadPrices(settings.prices);
  for (const record of records) await addRecord(checkout, sessionId, thread, record, prices, record === records.at(-1));
  return sessionId;
}

async function recordsOf({ env, folder }: Checkout, thread: PastThread): Promise<ObservedTurn[]> {
  const { agent, id: threadId, paths, cwd, updatedAt } = thread;
  const records = await readTurns(
    { agent, threadId, transcript: paths[0], offset: 0, since: 0, cwd: cwd ?? folder },
    env,
  );
  if (records.some(({ prompt, isUsers }) => prompt !== null && isUsers))
    return records.filter(({ prompt }) => prompt !== null);
  // An older agent's transcript has the dialogue, but not the rows that turns and steps are read from.
  return (await dialogueOf(thread)).map(({ prompt, reply }) => {
    return { ...newObservedTurn(updatedAt), prompt, lastMessage: reply, threadId, end: 'finished' };
  });
}

async function addRecord(
  checkout: Checkout,
  sessionId: string,
  { agent, id: threadId, cwd }: PastThread,
  record: ObservedTurn,
  prices: PriceList,
  isLast: boolean,
): Promise<void> {
  const { store, folder } = checkout;
  const { startedAt, lastRowAt, steering, steps, requests } = record;
  const outcome = outcomeOf([record], record.end ?? record.statusSoFar);
  const { status, lastMessage, error, contextTokens, cacheExpiresAt } = outcome;
  const words = { prompt: record.prompt?.trim() || '(no text)', steering, notes: isLast ? [NO_UNDO] : [] };
  const typed = newTurn({
    sessionId,
    id: newTurnId(store),
    source: 'hook',
    owner: null,
    createdAt: startedAt,
    ...words,
  });
  const run = { ...newRun(cwd ?? folder, startedAt), threadId };
  const begun: BegunTurn = { ...sendAsTyped(typed, 'Typed in the agent itself.'), agent, run };
  const event = agentEvent(begun, outcome, [], lastRowAt);
  const receipt = receiptWith(event, [], prices);
  const spent = { costUsd: receipt.agent?.costUsd ?? null, milliseconds: event.milliseconds };
  const [, agentLine] = pricedLines(receipt);
  const change = { lastMessage, error, receipt: [agentLine], estimates: { tokens: event.tokens, removed: [] } };
  const events: LifeEvent[] = [
    { kind: 'sent' },
    { ...endedWith(agent, outcome), at: lastRowAt },
    { kind: 'concluded', change },
  ];
  const ended = events.reduce((turn, each) => (reduce(turn, each) ?? turn) as BegunTurn, begun);
  const turn = { ...ended, run: { ...ended.run, counted: spent } };
  await store.locked(async () => {
    await writeTurn(store, turn);
    if (isLast) await writeBinding(store, turn);
  });
  appendSteps(checkout, turn, steps, requests);

  const edited = readSteps(store, turn).steps.flatMap((step) =>
    step.kind === 'edit' && !step.hasFailed ? step.path : [],
  );
  const memory = {
    turnId: turn.id,
    threadId,
    ...wordsToRemember(store.stateFolder, turn, lastMessage),
    files: unique(edited),
  };
  const model = outcome.usage?.[0]?.model;
  const measured = {
    lastTurnAt: lastRowAt,
    cacheExpiresAt,
    ...(contextTokens && { contextTokens }),
    ...(model && { model }),
  };
  await updateSession(store, sessionId, (session) =>
    withThread(recordTurn(session, { ...memory, status, spent, counted: null }), agent, threadId, measured),
  );
}
