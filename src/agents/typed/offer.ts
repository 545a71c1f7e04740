// The hook's side of letters.ts.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, homeFolder, makePrivateFolder, OWNER_ONLY_FILE } from '../../workspace/state-folder';
import { HELD_FILE, type Offer } from './letters';

const FILE_NAME = /^[\w-]+$/;

export const linesFolder = (env: Environment): string => join(homeFolder(env), 'typed');

/** Null where the agent runs no mod of ours. */
export function offerFor(threadId: string, env: Environment): Offer | null {
  try {
    const offer: Offer = JSON.parse(readFileSync(join(linesFolder(env), `${threadId}.offer`), 'utf8'));
    return FILE_NAME.test(offer.id) ? offer : null;
  } catch {
    return null;
  }
}

export function takeOffer({ id }: Offer, holdsPrompt: boolean, env: Environment): void {
  const line = makePrivateFolder(join(linesFolder(env), id));
  if (holdsPrompt) writeFileSync(join(line, HELD_FILE), '', { mode: OWNER_ONLY_FILE });
}
