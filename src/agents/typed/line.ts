// The reader's side of letters.ts.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../../workspace/owner';
import { replaceFile } from '../../workspace/replace-file';
import { type Environment, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { textOf, withdraw } from '../files';
import { HELD_FILE, type Letter, type Offer, type Reply } from './letters';
import { linesFolder } from './offer';

const CHECK_MS = 20;
/** An agent that leaves a letter lying for this long has stopped listening. */
const PICK_UP_MS = 3000;

export interface Line {
  holdsPrompt: boolean;
  wasTakenBack(): boolean;
  /** Null too if the agent has ended or stopped listening. */
  send(letter: Letter, signal: AbortSignal): Promise<Reply>;
  close(): Promise<void>;
}

export function openLine({ id }: Offer, agentProcess: string | null, env: Environment): Line {
  const folder = join(linesFolder(env), id);
  const holdsPrompt = existsSync(join(folder, HELD_FILE));
  let sent = 0;
  async function send(letter: Letter, signal: AbortSignal): Promise<Reply> {
    const path = join(folder, `${sent++}`);
    await replaceFile(`${path}.letter`, JSON.stringify(letter), OWNER_ONLY_FILE);
    const deadline = Date.now() + PICK_UP_MS;
    for (; ; await sleep(CHECK_MS)) {
      const reply = await textOf(`${path}.reply`);
      if (reply) return JSON.parse(reply);
      if (signal.aborted || !existsSync(folder) || (agentProcess && !isAlive(agentProcess))) return null;
      if (Date.now() > deadline && (await withdraw(`${path}.letter`))) return null;
    }
  }
  return {
    holdsPrompt,
    wasTakenBack: () => holdsPrompt && !existsSync(join(folder, HELD_FILE)),
    send: (letter, signal) => send(letter, signal).catch(() => null),
    close: () => rm(folder, { recursive: true, force: true, maxRetries: 3 }),
  };
}
