import { chmodSync, chownSync, realpathSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { renameWhenFree } from './rename';

/**
 * Replaces a file whole or not at all, through a link, and keeps its owner and by default its mode. The draft is named
 * `<path>.<digits>`. write-file-atomic will not do: on a disk that fills up it puts a cut-off file in place.
 */
export async function replaceFile(path: string, text: string, mode?: number): Promise<void> {
  // A prompt waits for several of these, so only the write itself, which can be slow, leaves this thread.
  const old = statSync(path, { throwIfNoEntry: false });
  const target = old ? realpathSync.native(path) : path;
  const wantedMode = mode ?? old?.mode;
  const draft = `${target}.${Math.floor(Math.random() * 2 ** 47)}`;
  try {
    await writeFile(draft, text, { flag: 'wx', flush: true, mode: wantedMode });
    if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
    if (wantedMode !== undefined) chmodSync(draft, wantedMode);
    await renameWhenFree(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
