// The files through which a launcher and its agent's resident process talk. setup/hooks/ask-resident.ts is the
// other side. Only who can write to this folder can make a call, which a sandboxed command cannot.
//
//   <agent's pid>                      the resident's pid and mark; empty while it starts; or "paused"
//   <agent's pid>.<launcher's>.event   a call, deleted when it is taken; if empty, it asks for a sign of life
//   <agent's pid>.<launcher's>.answer  made once the event is whole, and deleted when the answer is in it

import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { PAUSED, runtimePaths } from '../../agents/hooks/runtime';
import { textOf } from '../../workspace/checkouts';
import { unlessFailing } from '../../workspace/errors';
import { isAlive } from '../../workspace/owner';
import { OWNER_ONLY_FILE } from '../../workspace/private-files';
import type { Environment } from '../../workspace/state-folder';

/** A resident that cannot work here costs its launcher a wait, so the next is not tried at once. */
const PAUSE_MS = 60_000;

export const eventFile = (call: string): string => `${call}.event`;
export const answerFile = (call: string): string => `${call}.answer`;

/** The owner's name of the process that serves this agent. */
export const holderOf = (resident: string): string => textOf(resident)?.split(' ')[1] ?? '';

/** The calls of this agent whose launcher waits. */
export function callsTo(resident: string): string[] {
  const prefix = `${basename(resident)}.`;
  return readdirSync(dirname(resident))
    .filter((name) => name.startsWith(prefix) && name.endsWith(answerFile('')))
    .map((name) => join(dirname(resident), name.slice(0, -answerFile('').length)));
}

/** When the launcher made the call. Whoever handles it again gets the same time. */
export function timeOf(call: string): number {
  const stats = statSync(answerFile(call), { throwIfNoEntry: false });
  return Math.floor(stats?.birthtimeMs || stats?.mtimeMs || Date.now());
}

/** For the process that takes a call over. It ends the resident, so that the call is not handled twice at once. */
export function giveUpOn(call: string): void {
  const resident = call.slice(0, call.lastIndexOf('.'));
  const holder = holderOf(resident);
  // Other processes tidy the same files, and the disk may be full. The call itself must go on.
  unlessFailing(() => isAlive(holder, { ifUnsure: false }) && process.kill(Number.parseInt(holder, 10), 'SIGKILL'));
  for (const path of [answerFile(call), eventFile(call)]) unlessFailing(() => rmSync(path, { force: true }));
  unlessFailing(() => writeFileSync(resident, `${PAUSED}\n`, { mode: OWNER_ONLY_FILE }));
}

export function resumePaused(env: Environment): void {
  const isOver = (path: string): boolean =>
    textOf(path) === PAUSED && Math.abs(Date.now() - statSync(path).mtimeMs) > PAUSE_MS;
  removeFrom(runtimePaths(env).residents, (name, path) => !name.includes('.') && isOver(path));
}

/** What was left for agents that have ended, by a resident or a launcher that was killed. */
export function removeLeftovers(folder: string): void {
  const isRunning = (pid: string): boolean => isAlive(`${pid}-`);
  removeFrom(folder, (name) => !name.split('.').slice(0, 2).every(isRunning));
}

function removeFrom(folder: string, isDue: (name: string, path: string) => boolean): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    unlessFailing(() => isDue(name, join(folder, name)) && rmSync(join(folder, name)));
  }
}
