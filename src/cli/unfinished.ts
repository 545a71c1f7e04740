// A running turn leaves a note, so that if `prpt` is killed the next one can still put the turn in memory.
import { readdir, readFile, rm, unlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../agents/files';
import { recordTurn } from '../session/memory';
import type { Pilot } from '../turn/pilot';
import { messageOf, unlessMissing } from '../workspace/errors';
import { isRunning } from '../workspace/processes';
import { redactSecrets } from '../workspace/secrets';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../workspace/state-folder';
import { warn } from './output';

const NOTE_FILE = 'turn.v1.json';
const Note = z.object({ summary: z.string() });
const NOTHING_KNOWN = { files: [], lastMessage: null, thread: null, contextTokens: null, costUsd: null };

/** The turn's snapshots lie beside the note and go with it, since they hold copies of uncommitted files. */
export async function withNote<T>(pilot: Pilot, summary: string, run: (pilot: Pilot) => Promise<T>): Promise<T> {
  const folder = join(runsFolder(pilot), String(process.pid));
  const note = JSON.stringify({ summary: redactSecrets(summary) });
  try {
    await writeFile(join(makePrivateFolder(folder), NOTE_FILE), note, { mode: OWNER_ONLY_FILE });
  } catch (error) {
    warn(`Cannot write to the state folder: ${messageOf(error)}`);
  }
  try {
    return await run({ ...pilot, snapshotsFolder: join(folder, 'snapshots') });
  } finally {
    await unlessMissing(rm(folder, { recursive: true })).catch(warnOfLeftovers);
  }
}

/** Call it before this process starts a turn: a note under its own id is then an earlier process's. */
export async function recordKilledTurns(pilot: Pilot): Promise<void> {
  try {
    const owners = ((await unlessMissing(readdir(runsFolder(pilot)))) ?? []).map(Number);
    for (const pid of owners.filter((owner) => owner === process.pid || (owner > 0 && !isRunning(owner)))) {
      await recordKilledTurn(pilot, join(runsFolder(pilot), String(pid)));
    }
  } catch (error) {
    warnOfLeftovers(error);
  }
}

async function recordKilledTurn({ store }: Pilot, folder: string): Promise<void> {
  const path = join(folder, NOTE_FILE);
  const note = Note.safeParse(parseJson((await unlessMissing(readFile(path, 'utf8'))) ?? '')).data;
  // Of two processes that find the note, only one can delete it.
  if (note && (await unlessMissing(unlink(path))) !== null) {
    await store.update((session) =>
      recordTurn(session, { ...NOTHING_KNOWN, ...note, status: 'interrupted', milliseconds: 0 }),
    );
    warn(`prpt was killed during "${note.summary}". That turn's tokens and changed files were not recorded.`);
  }
  await rm(folder, { recursive: true, force: true });
}

function runsFolder({ stateFolder }: Pilot): string {
  return join(stateFolder, 'running');
}

function warnOfLeftovers(error: unknown): void {
  warn(`Cannot clear up after a turn: ${messageOf(error)}`);
}
