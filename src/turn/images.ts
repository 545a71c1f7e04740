// Images that go with a prompt.
import { createHash } from 'node:crypto';
import { readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { imageFormat, MAX_IMAGE_BYTES, tooLarge } from '../text/image-limits';
import { unlessMissing } from '../workspace/errors';
import { makePrivateFolder, OWNER_ONLY_FILE } from '../workspace/state-folder';
import type { Image } from './turn';

/** These throw, with the reason, for a file that cannot be sent. */
export async function readImage(path: string): Promise<Buffer> {
  const stats = await unlessMissing(stat(path));
  if (!stats?.isFile()) throw new Error(`${basename(path)} ${stats ? 'is not a file' : 'does not exist'}.`);
  assertFits(basename(path), stats.size);
  return readFile(path);
}

/** The agents go by a file's extension, and a card outlives the original, so a copy named after its bytes is sent. */
export async function keepImage(folder: string, name: string, bytes: Buffer): Promise<Image> {
  assertFits(name, bytes.length);
  const extension = imageFormat(name, bytes);
  const digest = createHash('sha256').update(bytes).digest('hex').slice(0, 16);
  const path = join(makePrivateFolder(folder), `${digest}.${extension}`);
  await writeFile(path, bytes, { mode: OWNER_ONLY_FILE });
  return { name, path };
}

function assertFits(name: string, size: number): void {
  if (size > MAX_IMAGE_BYTES) throw new Error(tooLarge(name));
}
