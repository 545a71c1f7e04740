import { setTimeout as sleep } from 'node:timers/promises';
import type { SecretStorage } from 'vscode';
import { newSigningKey, type Signer, signerFor } from '../agents/signing';
import { logError } from './log';

const NAME = 'signingKey';
/** A locked keyring must not hold a launch up. */
const PATIENCE_MS = 2000;

let found: Promise<Signer> | undefined;

/** Its key is in the editor's secret storage, so that it outlives a reload. Failing that it lasts for this window. */
export function editorSigner(secrets: SecretStorage): Promise<Signer> {
  found ??= Promise.race([stored(secrets).catch(logError), sleep(PATIENCE_MS, undefined, { ref: false })]).then(
    (signer) => signer ?? signerFor(newSigningKey()),
  );
  return found;
}

async function stored(secrets: SecretStorage): Promise<Signer> {
  const known = await secrets.get(NAME);
  const key = known ?? newSigningKey();
  if (!known) secrets.store(NAME, key).then(undefined, logError);
  return signerFor(key);
}
