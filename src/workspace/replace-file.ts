import { chmod, chown, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { unlessMissing } from './errors';
import { renameWhenFree } from './rename';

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
