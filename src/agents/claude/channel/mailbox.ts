// Our side of the files through which we talk to the mod.

import { type FSWatcher, watch } from 'node:fs';
import { appendFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../../../workspace/state-folder';
import type { ChannelPlace } from '../../channel';
import { namesIn, parseJson, textOf, withdraw } from '../../files';
import type { AgentOutcome } from '../../turn';
import type { Envelope, Letters } from './letters';

const Call = z.object({ name: z.string(), input: z.record(z.string(), z.unknown()) });

const Answer = z.object({ promptId: z.string(), done: z.string(), dropped: z.string(), failed: z.string() }).partial();
type Answer = z.infer<typeof Answer>;

const ModState = z.object({
  publicKey: z.string(),
  status: z.string(),
  mode: z.string().nullable().catch(null),
  receipts: z.record(z.string(), Answer.catch({})),
  text: z.string(),
  calls: z.record(z.string(), Call),
  asking: Call.nullable(),
  retries: z.number(),
  limit: z.object({ resetsAt: z.string().optional() }).nullable().catch(null),
});
export type ModState = z.infer<typeof ModState>;

const ModOffers = z.object({
  models: z.array(z.string()),
  model: z.string(),
  commands: z.array(z.object({ name: z.string(), description: z.string().catch('') })),
});
export type ModOffers = z.infer<typeof ModOffers>;

const Limits = z.array(z.object({ kind: z.string(), percentUsed: z.number(), resetsAt: z.string().nullish() }));

const STATE_FILE = 'state.json';
const CHECK_MS = 15;
/** A mod that leaves a letter lying for this long is not running. */
const PICK_UP_MS = 5000;

const inboxIn = (mailbox: string): string => join(mailbox, 'inbox');

/** The mod follows this file, and looks into its inbox when it grows. */
const ring = (mailbox: string): Promise<void> => appendFile(join(mailbox, 'bell'), '\n', { mode: OWNER_ONLY_FILE });

export async function createMailbox(mailbox: string): Promise<void> {
  makePrivateFolder(inboxIn(mailbox));
  await ring(mailbox);
}

export async function readState(mailbox: string): Promise<ModState | null> {
  return ModState.safeParse(parseJson(await textOf(join(mailbox, STATE_FILE)))).data ?? null;
}

export async function readOffers(mailbox: string): Promise<ModOffers | null> {
  return ModOffers.safeParse(parseJson(await textOf(join(mailbox, 'offers.json')))).data ?? null;
}

export const REQUESTS_FILE = 'requests.json';

/** The JSON of each open dialog, oldest first. */
export async function readRequests(mailbox: string): Promise<string[]> {
  return z.array(z.string()).safeParse(parseJson(await textOf(join(mailbox, REQUESTS_FILE)))).data ?? [];
}

/** Null without a subscription. */
export async function readQuota(mailbox: string): Promise<AgentOutcome['quota']> {
  const limits = Limits.safeParse(parseJson(await textOf(join(mailbox, 'limits.json')))).data;
  const [fiveHour = null, week = null] = ['five_hour', 'seven_day'].map((kind) => {
    const limit = limits?.find((each) => each.kind === kind);
    return limit && { usedPercent: limit.percentUsed, resetsAt: Date.parse(limit.resetsAt ?? '') || null };
  });
  return fiveHour || week ? { fiveHour, week } : null;
}

/** Where a folder cannot be watched, the next poll finds the change. */
export function watchFile(mailbox: string, file: string, onChange: () => void): FSWatcher | null {
  try {
    return watch(mailbox, { persistent: false }, (_, name) => name === file && onChange()).on('error', () => {});
  } catch {
    return null;
  }
}

/** Null if no answer came. A letter that starts a turn waits for as long as the agent is busy or shows a dialog. */
export async function post<Kind extends keyof Letters>(
  { folder: mailbox, signer }: Pick<ChannelPlace, 'folder' | 'signer'>,
  kind: Kind,
  letter: Letters[Kind],
  signal: AbortSignal,
): Promise<Answer | null> {
  const path = join(inboxIn(mailbox), `${letter.id}.${kind}`);
  const text = JSON.stringify([kind, letter]);
  const envelope: Envelope = { text, signature: signer.sign(text) };
  await writeFile(`${path}.draft`, JSON.stringify(envelope), { mode: OWNER_ONLY_FILE });
  await rename(`${path}.draft`, path);
  await ring(mailbox);
  let wake = (): void => {};
  const watcher = watchFile(mailbox, STATE_FILE, () => wake());
  let givingUpAt: number | null = null;
  try {
    for (let deadline = Date.now() + PICK_UP_MS; ; ) {
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const state = await readState(mailbox);
      const answer = state?.receipts[letter.id];
      if (answer) return answer;
      if (kind === 'start' && state && state.status !== 'idle') deadline = Date.now() + PICK_UP_MS;
      if ((signal.aborted || Date.now() > deadline) && (await withdraw(path))) return null;
      // A letter that the mod has taken becomes a turn, which can be stopped only once it is known.
      if (signal.aborted) givingUpAt ??= Date.now() + (kind === 'start' ? PICK_UP_MS : 0);
      if (givingUpAt !== null && Date.now() >= givingUpAt) return null;
      await Promise.race([changed, sleep(CHECK_MS)]);
    }
  } finally {
    watcher?.close();
  }
}

/** For letters whose sender is gone, as after a reload. */
export async function withdrawAll(mailbox: string): Promise<void> {
  for (const name of await namesIn(inboxIn(mailbox))) await withdraw(join(inboxIn(mailbox), name));
}
