import { renameSync } from 'node:fs';
import { chmod, chown, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, unlessMissing } from './errors';

const IN_USE_CODES = ['EPERM', 'EACCES', 'EBUSY'];
const IN_USE_PATIENCE_MS = 5000;

/**
 * Replaces a file whole or not at all, through a link, and keeps its owner and by default its mode. The draft is named
 * `<path>.<digits>`. write-file-atomic will not do: on a disk that fills up it puts a cut-off file in place.
 */
export async function replaceFile(path: string, text: string, mode?: number): Promise<void> {
  const target = (await unlessMissing(realpath(path))) ?? path;
  const old = await unlessMissing(stat(target));
  const wantedMode = mode ?? old?.mode;
  const draft = `${target}.${Math.floor(Math.random() * 2 ** 47)}`;
  try {
    await writeFile(draft, text, { flag: 'wx', flush: true, mode: wantedMode });
    if (old && process.getuid?.() === 0) await chown(draft, old.uid, old.gid);
    if (wantedMode !== undefined) await chmod(draft, wantedMode);
    await renameWhenFree(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Windows refuses a rename while a reader, an indexer or a virus scanner has either file open. */
export async function renameWhenFree(from: string, to: string): Promise<void> {
  const deadline = Date.now() + IN_USE_PATIENCE_MS;
  for (let pause = 5; ; pause = Math.min(pause * 2, 100)) {
    try {
      return renameSync(from, to);
    } catch (error) {
      const isInUse = process.platform === 'win32' && IN_USE_CODES.some((code) => hasCode(error, code));
      if (!isInUse || Date.now() > deadline) throw error;
      await sleep(pause);
    }
  }
}
