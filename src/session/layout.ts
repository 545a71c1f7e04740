// The names in a project's store. The hook before every tool call loads this, so it imports nothing slow.
import { join } from 'node:path';
import { fingerprint } from '../workspace/state-folder';

export const storeFolder = (stateFolder: string): string => join(stateFolder, 'store');

export const SESSIONS = 'sessions';
/** One marker for each turn that has not been finished for good, so that recovery reads no others. */
export const OPEN_TURNS = 'open';
/** Holds an empty file named after the latest turn's id. */
export const LATEST_ID = 'latest';

export const sessionFolder = (sessionId: string): string => `${SESSIONS}/${sessionId}`;
export const sessionFile = (sessionId: string): string => `${sessionFolder(sessionId)}/session.json`;
export const turnsFolder = (sessionId: string): string => `${sessionFolder(sessionId)}/turns`;
export const turnFile = (sessionId: string, id: string): string => `${turnsFolder(sessionId)}/${id}.json`;
export const stepsFile = (sessionId: string, id: string): string => `${turnsFolder(sessionId)}/${id}.steps`;
export const looksFile = (sessionId: string, id: string): string => `${turnsFolder(sessionId)}/${id}.looks`;
export const dueSnapshotFile = (sessionId: string, id: string): string => `${turnsFolder(sessionId)}/${id}.due`;
export const placesFile = (sessionId: string, id: string): string => `${turnsFolder(sessionId)}/${id}.places`;
export const refusalsFile = (sessionId: string, id: string): string => `${turnsFolder(sessionId)}/${id}.refusals`;
export const askedFile = (sessionId: string, id: string): string => `${turnsFolder(sessionId)}/${id}.asked`;
export const reviewFile = (sessionId: string): string => `${sessionFolder(sessionId)}/review.json`;
export const imagesFolder = (sessionId: string): string => `${sessionFolder(sessionId)}/images`;
export const openMarker = (sessionId: string, id: string): string => `${OPEN_TURNS}/${sessionId}.${id}.json`;
/** Keeps a window from restoring a session that was deleted. */
export const tombstone = (sessionId: string): string => `deleted/${sessionId}.json`;

/** A thread's id comes from the agent, so it is not trusted to be a file name. */
export const threadFile = (agent: string, threadId: string): string => `threads/${agent}-${fingerprint(threadId)}.json`;

export const usedPassFile = (sessionId: string, id: string): string => `${sessionFolder(sessionId)}/${id}.pass`;

export const isSessionId = (text: string): boolean => /^[\w-]{1,64}$/.test(text);
