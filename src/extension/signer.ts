import { setTimeout as sleep } from 'node:timers/promises';
import type { SecretStorage } from 'vscode';
import { newSigningKey, signerFor } from '../agents/signing';
import type { AgentTerminalOptions } from '../agents/terminal/agent-terminal';

type Signers = Pick<AgentTerminalOptions, 'signer' | 'earlierSigner'>;

const NAME = 'signingKey';
/** A locked keyring must not hold a launch up. */
const LAUNCH_PATIENCE_MS = 2000;
/** An agent from before a reload takes only the stored key, and the storage is slow while a window starts. */
const PICK_UP_PATIENCE_MS = 30_000;

/** The key is in the editor's secret storage, so that it outlives a reload. Failing that it lasts for this window. */
export function editorSigners(secrets: SecretStorage, onError: (error: unknown) => void): Signers {
  const fresh = newSigningKey();
  const stored = storedKey(secrets, fresh, onError).catch(onError);
  const within = (milliseconds: number): Signers['signer'] =>
    Promise.race([stored, sleep(milliseconds, fresh, { ref: false })]).then((key) => signerFor(key ?? fresh));
  return { signer: within(LAUNCH_PATIENCE_MS), earlierSigner: within(PICK_UP_PATIENCE_MS) };
}

async function storedKey(secrets: SecretStorage, fresh: string, onError: (error: unknown) => void): Promise<string> {
  const known = await secrets.get(NAME);
  if (!known) secrets.store(NAME, fresh).then(undefined, onError);
  return known ?? fresh;
}
